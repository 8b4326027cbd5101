/* Settings are read once, so a test of several widths or CPUs runs itself again for each. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

struct child {
    FILE *output; /* its stdout and stderr */
    int id;
};

/* Starts this program with arguments and extra variables. Both lists end with NULL. */
struct child child_start(const char *const *arguments, const char *const *variables);
/* Returns all that it printed, to free, and fails the test unless it exits with 0. */
char *child_finish(struct child child);

/* LLVM's names for the instruction sets that this machine runs, ending with NULL. "" is the host.
 */
const char *const *runnable_cpus(void);
/* False if WEFT_CPU names a level of x86-64 that this machine lacks. */
bool named_cpu_is_runnable(void);
