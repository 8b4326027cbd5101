#include "cpus.h"

#include <stdlib.h>
#include <string.h>

const char *const *runnable_cpus(void)
{
    static const char *cpus[5] = {""};
#ifdef __x86_64__
    cpus[1] = "x86-64-v2";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        cpus[2] = "x86-64-v3";
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        cpus[3] = "x86-64-v4";
#endif
    return cpus;
}

bool named_cpu_is_runnable(void)
{
    const char *name = getenv("WEFT_CPU");
    for (const char *const *cpu = runnable_cpus(); name && *cpu; cpu++)
        if (!strcmp(*cpu, name))
            return true;
    return !name || strncmp(name, "x86-64-v", strlen("x86-64-v")) != 0;
}
