/* A kernel from SPIR-V takes the same way through the vectorizer as its source. */
#include "tests/programs/building.h"
#include "tests/support/skipping.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ITEMS = 256 };

/* Launches the program's kernel and releases it. Returns what the vectorizer said, to free. */
static char *report_on(cl_program program)
{
    assert_success(try_build(program, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_int values[ITEMS] = {0}, count = ITEMS - 1;
    cl_mem out = create_buffer(sizeof values, values);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, count);

    struct folder folder = folder_create();
    int kept = dup(STDERR_FILENO), log = creat(path_in(&folder, "log"), S_IRWXU);
    assert_true(kept >= 0 && log >= 0);
    dup2(log, STDERR_FILENO);
    cl_int status = clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL,
                                           0, NULL, NULL);
    clFinish(session.queue);
    dup2(kept, STDERR_FILENO);
    close(kept);
    close(log);
    size_t size;
    char *report = (char *)read_whole(path_in(&folder, "log"), &size);
    folder_remove(&folder);

    assert_success(status);
    read_buffer(out, sizeof values, values);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(values[i], i < count ? i : 0);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
    return report;
}

static void modules_become_contiguous_vector_code(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    size_t size;
    char *source = (char *)read_whole(WEFT_SOURCE_FOLDER "/tests/programs/spirv/guarded.cl", &size);
    const cl_program programs[] = {program_of(source), program_of_module(MODULE("guarded0")),
                                   program_of_module(MODULE("guarded2"))};
    free(source);
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        char *report = report_on(programs[i]);
        if (!strstr(report, "contiguous: 2") || strstr(report, "divergent"))
            fail_msg("program %zu: %s", i, report);
        free(report);
    }
}

int main(void)
{
    choose_for_named_cpu();
    setenv("WEFT_LOG", "vectorizer", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(modules_become_contiguous_vector_code)};
    return cmocka_run_group_tests(tests, session_open, session_close);
}
