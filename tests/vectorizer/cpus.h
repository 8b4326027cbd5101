#pragma once

#include <stdbool.h>

/* LLVM's names for the instruction sets that this machine runs, ending with NULL. "" is the host.
 */
const char *const *runnable_cpus(void);
/* False if WEFT_CPU names a level of x86-64 that this machine lacks. */
bool named_cpu_is_runnable(void);
