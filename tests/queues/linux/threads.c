#include "tests/queues/linux/threads.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

void run_in_child(void (*test)(void), const char *variable, const char *value)
{
    fflush(NULL);
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGABRT, SIG_DFL);
        signal(SIGSEGV, SIG_DFL);
        if (variable)
            setenv(variable, value, 1);
        test();
        exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* A thread may end at any moment, and then has no name. */
static bool read_thread_number(const char *path, unsigned *number)
{
    char name[32] = "";
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool is_driver = fgets(name, sizeof name, file) && strncmp(name, "weft-", 5) == 0 &&
                     isdigit((unsigned char)name[5]);
    fclose(file);
    *number = (unsigned)strtoul(name + 5, NULL, 10);
    return is_driver;
}

unsigned find_driver_threads(cpu_set_t *masks)
{
    glob_t names;
    assert_int_equal(glob("/proc/self/task/*/comm", 0, NULL, &names), 0);
    unsigned count = 0, number;
    for (size_t i = 0; i < names.gl_pathc; i++) {
        if (!read_thread_number(names.gl_pathv[i], &number))
            continue;
        count++;
        pid_t id = (pid_t)strtol(names.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        if (masks)
            assert_int_equal(sched_getaffinity(id, sizeof *masks, &masks[number]), 0);
    }
    globfree(&names);
    return count;
}
