#include "child.h"

#include "tests/support/session.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct child child_start(const char *const *arguments, const char *const *variables)
{
    struct child child = {.output = tmpfile()};
    child.id = child.output ? fork() : -1;
    assert_true(child.id >= 0);
    if (child.id)
        return child;
    dup2(fileno(child.output), STDOUT_FILENO);
    dup2(fileno(child.output), STDERR_FILENO);
    for (; *variables; variables++)
        putenv((char *)*variables);
    execv("/proc/self/exe", (char *const *)arguments);
    _exit(EXIT_FAILURE);
}

char *child_finish(struct child child)
{
    int status;
    assert_int_equal(waitpid(child.id, &status, 0), child.id);
    char *text = NULL;
    size_t size = 0;
    assert_int_equal(fseek(child.output, 0, SEEK_SET), 0);
    assert_true(getdelim(&text, &size, '\0', child.output) > 0);
    fclose(child.output);
    if (status)
        fprintf(stderr, "%s", text);
    assert_int_equal(status, 0);
    return text;
}
