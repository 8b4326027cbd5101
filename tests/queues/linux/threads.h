/* Child processes, and the driver's threads as Linux shows them. */
#pragma once

#include "tests/queues/tasks.h"

#include <sched.h>

/* Runs `test` in a child process, with the variable set unless it is NULL, and asserts that the
 * child exits with 0. */
void run_in_child(void (*test)(void), const char *variable, const char *value);

/* Finds the process's threads named weft-NUMBER, and the CPUs that each may run on, by number.
 * `masks` may be NULL. */
unsigned find_driver_threads(cpu_set_t *masks);
