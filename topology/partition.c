/* Cutting sets of threads. */
#include "topology/partition.h"

#include "topology/placement.h"

unsigned partition_member(const struct thread_set *threads, unsigned rank)
{
    unsigned thread = 0;
    while (!thread_set_has(threads, thread) || rank-- > 0)
        thread++;
    return thread;
}

static void move(struct thread_set *from, struct thread_set *to, unsigned thread)
{
    thread_set_remove(from, thread);
    thread_set_add(to, thread);
}

struct thread_set partition_take(struct thread_set *rest, unsigned count)
{
    struct thread_set part = {0};
    for (unsigned i = 0; i < count; i++)
        move(rest, &part, partition_member(rest, 0));
    return part;
}

struct thread_set partition_take_domain(struct thread_set *rest, const struct placement *placement,
                                        enum domain domain)
{
    struct thread_set part = {0};
    unsigned first = partition_member(rest, 0);
    for (unsigned thread = first; thread < placement->thread_count; thread++)
        if (thread_set_has(rest, thread) &&
            cpus_share(placement->cpus[first], placement->cpus[thread], domain))
            move(rest, &part, thread);
    return part;
}

unsigned partition_count_domains(const struct thread_set *threads,
                                 const struct placement *placement, enum domain domain)
{
    unsigned count = 0;
    for (struct thread_set rest = *threads; thread_set_count(&rest) > 0; count++) {
        if (placement->cpus[partition_member(&rest, 0)]->domains[domain] == UNKNOWN_DOMAIN)
            return 0;
        partition_take_domain(&rest, placement, domain);
    }
    return count;
}
