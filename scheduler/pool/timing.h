/* The times that the pool's decisions rest on, in nanoseconds. docs/internals/scheduling.md shows
 * what each one buys. */
#pragma once

#include "topology/topology.h"

enum {
    /* The least work that pays for moving to another thread, as its part of a job or as a chunk. An
     * idle thread looks for work no more often. */
    SLICE_TIME = 2500,
    /* The least that pays for waking a parked thread that nothing else will need. */
    WAKE_TIME = 30000,
    /* Work that one thread runs whole is timed only if it is expected to take this long. */
    TIMED_TIME = 250,
    /* How long work is left to a thread that is better placed: a job to its submitter, a CPU to its
     * host, and a range to its neighbours. */
    GRACE_TIME = 8000,
    /* An idle thread spins this long before it sleeps, on a small machine. */
    SPIN_TIME = 80000,
    /* A range that its owner ends within this time does not keep thieves on their NUMA node. */
    SHORT_TIME = 120000,
    /* Threads stay this long after the last holder, for hosts that make a queue for each task. */
    LINGER_TIME = 200000000,
};

/* Threads must outlast the waking of all others, or each launch would find some parked again. */
static inline uint64_t spin_time(void)
{
    return (uint64_t)SPIN_TIME * (1 + topology_placement()->cluster_count / 8);
}
