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
    for (long next = 0; next < count;) {
        assert_non_null(fgets(line, sizeof line, output));
        long number = strtol(line, NULL, 10);
        /* A crash during a write repeats its lines. */
        assert_true(number == next || (should_crash && number < next && next - number < 1000));
        next = number + 1;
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
    assert_ends_by(read_lines("-DLINES=300000", 300000), SIGSEGV);
    should_crash = false;
}

static void flood_and_close_stdout(void)
{
    alarm(120);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    launch_1d(build_kernel("kernel void k() { printf(\"x\"); }", "", "k"), 300000, 1);
    assert_success(clFinish(session.queue));
    close(STDOUT_FILENO);
    pause();
}

static void a_flood_is_written_once_and_lets_go_of_stdout(void **state)
{
    (void)state;
    assert_int_equal(pipe(ends), 0);
    pid_t host = start_host(flood_and_close_stdout);
    close(ends[1]);
    char text[4096];
    ssize_t total = 0;
    for (ssize_t count; (count = read(ends[0], text, sizeof text)) > 0;)
        total += count;
    close(ends[0]);
    assert_int_equal(total, 300000);
    kill(host, SIGKILL);
    assert_ends_by(host, SIGKILL);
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
        cmocka_unit_test(a_flood_is_written_once_and_lets_go_of_stdout),
        cmocka_unit_test(a_hang_holds_back_no_line_of_a_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
