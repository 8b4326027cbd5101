/* The compiler's process: its deaths, its limits, and what a host sees of it. */
#include "tests/programs/linux/hosts.h"
#include "tests/support/skipping.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void *kill_the_reader(void *unused)
{
    int pipe = open("pipe", O_WRONLY);
    pid_t compiler = own_compiler();
    assert_true(compiler > 0);
    kill(compiler, SIGKILL);
    await_no_compiler();
    close(pipe);
    return unused;
}

static void losing_compilers(void)
{
    pthread_t killer;
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    pthread_create(&killer, NULL, kill_the_reader, NULL);
    assert_status(try_source("#include \"pipe\"", NULL), CL_BUILD_PROGRAM_FAILURE);
    pthread_join(killer, NULL);
    assert_log_has("ended without an answer");
    assert_gives(1);
    pid_t idle = own_compiler();
    assert_true(idle > 0);
    kill(idle, SIGKILL);
    assert_gives(2);
    assert_status(try_source("#pragma clang __debug crash", NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_status(try_source("#pragma clang __debug llvm_fatal_error", NULL),
                  CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("llvm_fatal_error");
    assert_gives(3);
}

static void a_dead_compiler_costs_only_its_build(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(losing_compilers);
}

static void waiting_for_a_header(void)
{
    assert_int_equal(mkfifo("pipe", S_IRWXU), 0);
    assert_status(try_source("#include \"pipe\"", NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("limit of 1 s (WEFT_COMPILE_SECONDS)");
    await_no_compiler();
}

static void a_compiler_past_its_time_is_stopped(void **state)
{
    (void)state;
    setenv("WEFT_COMPILE_SECONDS", "1", 1);
    run_host(waiting_for_a_header);
}

static void building_huge_programs(void)
{
    assert_gives(1);
    assert_status(try_source("constant char table[] = {[1 << 25] = 1};", NULL),
                  CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("limit is 64 MiB (WEFT_COMPILE_MEMORY)");
    static char blanks[64 << 20];
    assert_status(try_source(memset(blanks, ' ', sizeof blanks - 1), NULL),
                  CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("limit is 64 MiB");
    assert_gives(2);
}

static void a_compiler_past_its_memory_says_so(void **state)
{
    (void)state;
    skip_if_emulated();
    setenv("WEFT_COMPILE_MEMORY", "64M", 1);
    run_host(building_huge_programs);
}

struct pipe_trap {
    const char *path;
    struct pollfd reader;
};

/* The dump is longer than the pipe, so its writer waits there until it dies of SIGPIPE. */
static void *break_the_pipe(void *argument)
{
    struct pipe_trap *trap = argument;
    assert_int_equal(poll(&trap->reader, 1, -1), 1);
    unlink(trap->path);
    close(trap->reader.fd);
    return NULL;
}

static void losing_the_vectorizer(void)
{
    assert_non_null(freopen("log", "w", stderr));
    assert_gives(1);
    glob_t dumps = matching("*-widen_regions.ll");
    assert_int_equal(dumps.gl_pathc, 1);
    char *path = dumps.gl_pathv[0];
    assert_true(!unlink(path) && !mkfifo(path, S_IRWXU));
    struct pipe_trap trap = {path, {.fd = open(path, O_RDONLY | O_NONBLOCK), .events = POLLIN}};
    assert_true(fcntl(trap.reader.fd, F_SETPIPE_SZ, 1) > 0);

    cl_program program = build_program("kernel void k(global int *out) {"
                                       "    int id = get_global_id(0);"
                                       "    out[id] = 7 + pow(id, 1.5f) + sin((float)id); }",
                                       NULL);
    /* A compiler that has served before may have died idle, so it would get a second try. */
    assert_success(clUnloadPlatformCompiler(session.platform));
    pthread_t breaker;
    pthread_create(&breaker, NULL, break_the_pipe, &trap);
    assert_int_equal(result_of(program), 7);
    fflush(stderr);
    pthread_join(breaker, NULL);
}

static void a_death_in_the_vectorizer_leads_to_scalar_code(void **state)
{
    (void)state;
    setenv("WEFT_DUMP", scratch.path, 1);
    setenv("WEFT_LOG", "vectorizer", 1);
    setenv("WEFT_WIDTH", "16", 1);
    run_host(losing_the_vectorizer);
    char *log = (char *)read_whole("log", &(size_t){0});
    if (!strstr(log, "k: trying scalar code after: error: weft-compiler ended") ||
        !strstr(log, "k: scalar"))
        fail_msg("no retry in: %s", log);
    free(log);
}

static void nice_host(void)
{
    assert_int_equal(setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 1), 0);
    assert_gives(1);
    pid_t compiler = own_compiler();
    assert_int_equal(getpriority(PRIO_PROCESS, compiler), getpriority(PRIO_PROCESS, 0));
    assert_int_equal(getsid(compiler), getsid(0));
    assert_int_equal(getpgid(compiler), compiler);
}

static void the_compiler_has_the_hosts_priority_but_not_its_signals(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(nice_host);
}

static volatile sig_atomic_t child_signals;

static void count_child_signal(int number)
{
    (void)number;
    child_signals++;
}

static void watchful_host(void)
{
    signal(SIGCHLD, count_child_signal);
    assert_gives(1);
    assert_success(clUnloadPlatformCompiler(session.platform));
    await_no_compiler();
    assert_int_equal(child_signals, 0);
    assert_int_equal(waitpid(-1, NULL, WNOHANG | __WALL), -1);
    assert_int_equal(errno, ECHILD);

    assert_gives(2);
    run_host(many_programs);
    signal(SIGCHLD, SIG_IGN);

    /* The numbers of the driver's descriptors now belong to a file of the host's. */
    for (int number = 3; number < 1024; number++)
        close(number);
    int file = open("host's file", O_CREAT | O_RDWR, S_IRWXU);
    if (file < 0)
        abort();
    for (int number = file + 1; number < 32; number++)
        dup2(file, number);
    assert_gives(100);
    for (int number = file; number < 32; number++)
        assert_int_equal(lseek(number, 0, SEEK_END), 0);
}

static void the_host_does_not_notice_the_compiler(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(watchful_host);
}

static void adopting_host(void)
{
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    assert_gives(1);
    siginfo_t ended;
    assert_int_equal(waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT), 0);
    assert_gives(2);
    assert_int_equal(waitpid(ended.si_pid, NULL, WNOHANG), -1);
}

static void an_idle_compiler_ends_and_leaves_no_zombie(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(adopting_host);
}

static void *kill_after_a_while(void *compiler)
{
    usleep(100000);
    kill(*(pid_t *)compiler, SIGKILL);
    return NULL;
}

/* The stopped compiler ends with the request unread, as one does whose idle time is just over. */
static void crossing_host(void)
{
    assert_gives(1);
    pid_t compiler = own_compiler();
    assert_true(compiler > 0);
    kill(compiler, SIGSTOP);
    pthread_t killer;
    pthread_create(&killer, NULL, kill_after_a_while, &compiler);
    assert_gives(2);
    pthread_join(killer, NULL);
}

static void a_request_that_crosses_the_compilers_end_is_sent_again(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(crossing_host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(a_dead_compiler_costs_only_its_build),
        TEST_WITH_HOSTS(a_compiler_past_its_time_is_stopped),
        TEST_WITH_HOSTS(a_compiler_past_its_memory_says_so),
        TEST_WITH_HOSTS(a_death_in_the_vectorizer_leads_to_scalar_code),
        TEST_WITH_HOSTS(the_compiler_has_the_hosts_priority_but_not_its_signals),
        TEST_WITH_HOSTS(an_idle_compiler_ends_and_leaves_no_zombie),
        TEST_WITH_HOSTS(a_request_that_crosses_the_compilers_end_is_sent_again),
        TEST_WITH_HOSTS(the_host_does_not_notice_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
