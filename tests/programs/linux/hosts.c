/* Forks hosts, and adopts their compilers so as to find them. */
#include "tests/programs/linux/hosts.h"

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t adopter; /* this process, whose children the hosts' compilers become */

void adopt_compilers(void)
{
    adopter = getpid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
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
