/* Settings are read once, so a test of several widths or CPUs runs itself again for each. */
#pragma once

#include <stdio.h>

struct child {
    FILE *output; /* its stdout and stderr */
    int id;
};

/* Starts this program with arguments and extra variables. Both lists end with NULL. */
struct child child_start(const char *const *arguments, const char *const *variables);
/* Returns all that it printed, to free, and fails the test unless it exits with 0. */
char *child_finish(struct child child);
