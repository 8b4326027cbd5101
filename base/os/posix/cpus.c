/* The count of CPUs, on a system that lets no thread choose among them. */
#include "base/os/thread.h"

#include <unistd.h>

struct cpu_mask process_cpus(void)
{
    struct cpu_mask all = {{1}};
    for (long cpu = 0, count = sysconf(_SC_NPROCESSORS_ONLN); cpu < count && cpu < MOST_CPUS; cpu++)
        all.words[cpu / 64] |= UINT64_C(1) << cpu % 64;
    return all;
}

bool thread_set_cpus(thread_handle thread, const struct cpu_mask *mask)
{
    (void)thread, (void)mask;
    return false;
}

unsigned thread_current_cpu(void)
{
    return MOST_CPUS;
}
