#include "report.h"

#include "tests/support/skipping.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void ask_for_reports(void)
{
    choose_for_named_cpu();
    setenv("WEFT_LOG", "vectorizer", 1);
    setenv("WEFT_CACHE", "0", 1);
}

char *report_of_launch(cl_kernel kernel)
{
    FILE *capture = tmpfile();
    assert_non_null(capture);
    int saved = dup(STDERR_FILENO);
    assert_true(saved >= 0);
    dup2(fileno(capture), STDERR_FILENO);
    cl_int status =
        clEnqueueNDRangeKernel(session.queue, kernel, 2, NULL, (size_t[]){COLUMNS, ROWS},
                               (size_t[]){64, 4}, 0, NULL, NULL);
    status = status ? status : clFinish(session.queue);
    dup2(saved, STDERR_FILENO);
    close(saved);
    assert_success(status);
    char *report = NULL;
    assert_int_equal(fseek(capture, 0, SEEK_SET), 0);
    assert_true(getdelim(&report, &(size_t){0}, '\0', capture) > 0);
    fclose(capture);
    return report;
}
