/* Threads are numbered in topology order, so those of a domain follow each other. */
#include "topology/partition.h"

unsigned partition_by_domain(const struct thread_set *threads, const struct placement *placement,
                             enum domain domain, int *part_of)
{
    int count = 0, previous = UNKNOWN_DOMAIN;
    for (unsigned thread = 0; thread < placement->thread_count; thread++) {
        if (!thread_set_has(threads, thread))
            continue;
        int own = placement->cpus[thread]->domains[domain];
        if (own == UNKNOWN_DOMAIN)
            return 0;
        count += own != previous;
        previous = own;
        *part_of++ = count - 1;
    }
    return (unsigned)count;
}

void partition_evenly(const struct thread_set *threads, const struct placement *placement,
                      unsigned count, int *part_of)
{
    unsigned members = thread_set_count(threads);
    unsigned cores = partition_by_domain(threads, placement, DOMAIN_CORE, part_of);
    for (unsigned i = 0; i < members; i++)
        part_of[i] =
            cores >= count ? part_of[i] * (int)count / (int)cores : (int)(i * count / members);
}

struct thread_set partition_part(const struct thread_set *threads, const int *part_of, int part)
{
    struct thread_set members = {0};
    for (unsigned thread = 0; thread < MOST_THREADS; thread++)
        if (thread_set_has(threads, thread) && *part_of++ == part)
            thread_set_add(&members, thread);
    return members;
}
