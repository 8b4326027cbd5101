/* cl_khr_kernel_clock. The CPU's constant-rate counter serves every scope. */
#include "kernels/builtins/overloads.h"

#define CLOCK(scope)                                                                               \
    BUILTIN ulong clock_read_##scope(void)                                                         \
    {                                                                                              \
        return __builtin_readcyclecounter();                                                       \
    }                                                                                              \
    BUILTIN uint2 clock_read_hilo_##scope(void)                                                    \
    {                                                                                              \
        ulong ticks = clock_read_##scope();                                                        \
        return (uint2)(ticks, ticks >> 32);                                                        \
    }

CLOCK(device)
CLOCK(work_group)
CLOCK(sub_group)
