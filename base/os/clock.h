/* The one clock behind profiling, the device's timer and the scheduler's deadlines. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

#define NEVER UINT64_MAX /* as a deadline */

uint64_t clock_nanoseconds(void);

/* For 0 and NEVER it does not read the clock. */
bool clock_has_passed(uint64_t deadline);
