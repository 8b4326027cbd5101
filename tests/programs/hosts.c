/* Starts hosts, and adopts their compilers so as to find them. */
#include "tests/programs/hosts.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct folder scratch;
static pid_t adopter; /* this process, whose children the hosts' compilers become */

static const char *const changed_settings[] = {
    "WEFT_CACHE_SIZE", "WEFT_COMPILE_SECONDS", "WEFT_COMPILE_MEMORY", "WEFT_DUMP", "WEFT_LOG",
    "WEFT_WIDTH"};

int hosts_set_up(void **state)
{
    (void)state;
    adopter = getpid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    scratch = folder_create();
    setenv("WEFT_CACHE_DIR", path_in(&scratch, "new/cache"), 1);
    for (size_t i = 0; i < COUNT_OF(changed_settings); i++)
        unsetenv(changed_settings[i]);
    setenv("WEFT_TUNING", "0", 1);
    return chdir(scratch.path);
}

pid_t start_host(void (*host)(void))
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

void await_host(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void run_host(void (*host)(void))
{
    await_host(start_host(host));
}

glob_t matching(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, GLOB_NOSORT, NULL, &found);
    return found;
}

size_t count_matching(const char *pattern)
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

pid_t own_compiler(void)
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

void await_no_compiler(void)
{
    for (int tries = 0; own_compiler() && tries < 2000; tries++)
        usleep(5000);
    assert_int_equal(own_compiler(), 0);
}

int hosts_tear_down(void **state)
{
    (void)state;
    await_no_compiler();
    folder_remove(&scratch);
    return 0;
}

void assert_gives(int number)
{
    char options[32];
    snprintf(options, sizeof options, "-DX=%d", number);
    assert_int_equal(result_of_source("kernel void k(global int *out) { *out = X; }", options),
                     number);
}

void many_programs(void)
{
    assert_gives(0);
    size_t descriptors = count_matching("/proc/self/fd/*");
    size_t mappings = count_matching("/proc/self/map_files/*");
    for (int i = 0; i < 2000; i++)
        assert_gives(i / 200);
    assert_int_equal(count_matching("/proc/self/fd/*"), descriptors);
    assert_in_range(count_matching("/proc/self/map_files/*"), 0, mappings + 8);
}
