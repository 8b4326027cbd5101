/* The cache and the compiler process under faults. Each host is a process of its own, with its own
 * cache folder; this one never opens the driver. */
#include "tests/programs/building.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct folder folder;
static pid_t adopter; /* this process, whose children the hosts' compilers become */

static int set_up(void **state)
{
    (void)state;
    folder = folder_create();
    setenv("WEFT_CACHE_DIR", path_in(&folder, "new/cache"), 1);
    unsetenv("WEFT_CACHE_SIZE");
    return chdir(folder.path);
}

static pid_t start_host(void (*host)(void))
{
    fflush(NULL);
    pid_t child = fork();
    if (child)
        return child;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    session_open(NULL);
    host();
    _exit(EXIT_SUCCESS);
}

static void await_host(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void run_host(void (*host)(void))
{
    await_host(start_host(host));
}

static glob_t matching(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    return found;
}

static size_t count_matching(const char *pattern)
{
    glob_t found = matching(pattern);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static bool is_live_compiler(long process)
{
    char link[64], program[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/%ld/exe", process);
    return readlink(link, program, sizeof program - 1) > 0 && strstr(program, "/weft-compiler");
}

/* A compiler that one of the hosts started, or 0. */
static pid_t own_compiler(void)
{
    char path[64], children[4096] = {0};
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", adopter, adopter);
    int file = open(path, O_RDONLY);
    assert_true(read(file, children, sizeof children - 1) >= 0);
    close(file);
    char *next = children;
    long process;
    while ((process = strtol(next, &next, 10)) && !is_live_compiler(process)) {
    }
    return (pid_t)process;
}

static void await_no_compiler(void)
{
    for (int tries = 0; own_compiler() && tries < 2000; tries++)
        usleep(5000);
    assert_int_equal(own_compiler(), 0);
}

static int tear_down(void **state)
{
    (void)state;
    await_no_compiler();
    folder_remove(&folder);
    return 0;
}

static void assert_gives(int number)
{
    char options[32];
    snprintf(options, sizeof options, "-DX=%d", number);
    assert_int_equal(result_of_source("kernel void k(global int *out) { *out = X; }", options),
                     number);
}

static void two_programs(void)
{
    assert_gives(1);
    assert_gives(2);
}

static void two_programs_without_a_compiler(void)
{
    two_programs();
    assert_int_equal(own_compiler(), 0);
}

static void racing_hosts_leave_a_warm_private_cache(void **state)
{
    (void)state;
    pid_t hosts[6];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i] = start_host(two_programs);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        await_host(hosts[i]);
    await_no_compiler();
    assert_int_equal(count_matching("new/cache/*"), 4);
    struct stat status;
    assert_int_equal(stat("new/cache", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, S_IRWXU);
    run_host(two_programs_without_a_compiler);
}

static void damaged_entries_are_replaced(void **state)
{
    (void)state;
    run_host(two_programs);
    glob_t entries = matching("new/cache/*");
    assert_int_equal(entries.gl_pathc, 4);
    char **paths = entries.gl_pathv;
    int file = open(paths[0], O_WRONLY);
    assert_int_equal(pwrite(file, "damage", 6, 200), 6);
    close(file);
    assert_int_equal(truncate(paths[1], 100), 0);
    assert_int_equal(rename(paths[2], paths[3]), 0);
    write_text(paths[2], "");
    globfree(&entries);
    run_host(two_programs);
    await_no_compiler();
    run_host(two_programs_without_a_compiler);
}

static void two_live_programs(void)
{
    cl_program first = build_program("kernel void k(global int *out) { *out = 1; }", NULL);
    assert_int_equal(result_of(first), 1);
    assert_gives(2);
    assert_int_equal(result_of(first), 1);
}

/* Small files stand in for a disk that fills up after the compiler has started. */
static void two_programs_on_a_full_disk(void)
{
    assert_gives(3);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}), 0);
    assert_success(try_source("kernel void k(void) {}", NULL));
}

static void a_cache_that_cannot_be_written_is_no_obstacle(void **state)
{
    (void)state;
    run_host(two_programs_on_a_full_disk);
    assert_int_equal(count_matching("new/cache/*"), 2);
    write_text("file", "");
    setenv("WEFT_CACHE_DIR", path_in(&folder, "file/cache"), 1);
    run_host(two_live_programs);
}

static void many_programs(void)
{
    assert_gives(0);
    size_t descriptors = count_matching("/proc/self/fd/*");
    size_t mappings = count_matching("/proc/self/map_files/*");
    for (int i = 0; i < 2000; i++)
        assert_gives(i / 200);
    assert_int_equal(count_matching("/proc/self/fd/*"), descriptors);
    assert_in_range(count_matching("/proc/self/map_files/*"), 0, mappings + 8);
}

static void the_cache_keeps_to_its_size_and_its_own_files(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_DIR", folder.path, 1);
    setenv("WEFT_CACHE_SIZE", "32K", 1);
    write_text("notes.weft", "");
    run_host(many_programs);
    assert_in_range(count_matching("*"), 3, 9);
    assert_int_equal(access("notes.weft", F_OK), 0);
}

static void changing_headers(void)
{
    const char *source = "#include \"x.h\"\nkernel void k(global int *out) { *out = X; }";
    const char *options = "-Ifirst -I\"second one\"";
    mkdir("second one", S_IRWXU);
    write_text("second one/x.h", "#define X 1");
    assert_int_equal(result_of_source(source, options), 1);
    write_text("second one/x.h", "#define X 2");
    assert_int_equal(result_of_source(source, options), 2);
    mkdir("first", S_IRWXU);
    assert_int_equal(result_of_source(source, options), 2);
    write_text("first/x.h", "#define X 3");
    assert_int_equal(result_of_source(source, options), 3);
    assert_int_equal(chdir("second one"), 0);
    assert_int_equal(result_of_source(source, options), 2);
    assert_int_equal(unlink("x.h"), 0);
    assert_status(try_source(source, options), CL_BUILD_PROGRAM_FAILURE);
}

static void a_header_that_changes_or_is_shadowed_is_noticed(void **state)
{
    (void)state;
    run_host(changing_headers);
}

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
    run_host(losing_compilers);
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
    closefrom(3);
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
    run_host(watchful_host);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    adopter = getpid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const struct CMUnitTest tests[] = {
        TEST(racing_hosts_leave_a_warm_private_cache),
        TEST(damaged_entries_are_replaced),
        TEST(a_cache_that_cannot_be_written_is_no_obstacle),
        TEST(the_cache_keeps_to_its_size_and_its_own_files),
        TEST(a_header_that_changes_or_is_shadowed_is_noticed),
        TEST(a_dead_compiler_costs_only_its_build),
        TEST(the_host_does_not_notice_the_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
