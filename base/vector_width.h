/* How wide this CPU's SIMD registers are, as the device reports it. */
#pragma once

#include <stdbool.h>

#if defined(__x86_64__)
#include <sys/platform/x86.h>
#endif

static inline unsigned cpu_vector_bytes(bool is_integer)
{
#if defined(__x86_64__)
    if (CPU_FEATURE_ACTIVE(AVX512BW))
        return 64;
    if (is_integer ? CPU_FEATURE_ACTIVE(AVX2) : CPU_FEATURE_ACTIVE(AVX))
        return 32;
#endif
    (void)is_integer;
    return 16;
}
