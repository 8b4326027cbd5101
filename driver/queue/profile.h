/* WEFT_LOG=profile: the time of each kernel and each other kind of command, printed at exit. */
#pragma once

#include <stdint.h>

/* Adds one run. `busy` sums the nanoseconds of all threads. */
void profile_add(const char *name, uint64_t elapsed, uint64_t busy);
