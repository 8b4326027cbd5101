/* What a kernel has printed is out even if the kernel never ends. */
#include "tests/programs/hosts.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int ends[2];
static const char *build_options;
static bool should_crash;

static void print_and_never_end(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL);
    alarm(120);
    dup2(ends[1], STDOUT_FILENO);
    cl_kernel kernel = build_kernel("kernel void k(volatile global int *p) {"
                                    "  for (int i = 0; i < LINES; i++) printf(\"%d\\n\", i);"
                                    "  while (!*p); }",
                                    build_options, "k");
    cl_mem buffer = should_crash ? NULL : create_buffer(sizeof(int), &(int){0});
    SET_ARGUMENT(kernel, 0, buffer);
    launch_1d(kernel, 1, 1);
}

/* Returns the host, once it has printed all of its lines. */
static pid_t read_lines(const char *options, int count)
{
    assert_int_equal(pipe(ends), 0);
    build_options = options;
    pid_t host = start_host(print_and_never_end);
    close(ends[1]);
    FILE *output = fdopen(ends[0], "r");
    assert_non_null(output);
    char line[32];
    for (int i = 0; i < count; i++) {
        assert_non_null(fgets(line, sizeof line, output));
        assert_int_equal(strtol(line, NULL, 10), i);
    }
    fclose(output);
    return host;
}

static void assert_ends_by(pid_t host, int number)
{
    int status;
    assert_int_equal(waitpid(host, &status, 0), host);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

static void a_crash_loses_no_line(void **state)
{
    (void)state;
    should_crash = true;
    assert_ends_by(read_lines("-DLINES=50", 50), SIGSEGV);
    should_crash = false;
}

static void a_hang_holds_back_no_line_of_a_flood(void **state)
{
    (void)state;
    pid_t host = read_lines("-DLINES=100000", 100000);
    kill(host, SIGKILL);
    assert_ends_by(host, SIGKILL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_loses_no_line),
        cmocka_unit_test(a_hang_holds_back_no_line_of_a_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
