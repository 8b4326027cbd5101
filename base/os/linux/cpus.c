/* Affinity masks. */
#include "base/os/thread.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct cpu_mask process_cpus(void)
{
    struct cpu_mask all = {{1}}, one;
    sched_getaffinity(0, sizeof all, (cpu_set_t *)&all);
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return all;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (!sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof one,
                               (cpu_set_t *)&one))
            for (size_t i = 0; i < MOST_CPUS / 64; i++)
                all.words[i] |= one.words[i];
    closedir(threads);
    return all;
}

bool thread_set_cpus(thread_handle thread, const struct cpu_mask *mask)
{
    return pthread_setaffinity_np((pthread_t)thread, sizeof *mask, (const cpu_set_t *)mask) == 0;
}

unsigned thread_current_cpu(void)
{
    return (unsigned)sched_getcpu();
}
