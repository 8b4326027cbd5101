/* The times that the pool's decisions rest on, in nanoseconds. docs/internals/scheduling.md shows
 * what each one buys. */
#pragma once

enum {
    /* The least work that pays for moving to another thread, as its part of a job or as a chunk. */
    SLICE_TIME = 2500,
    /* The least that pays for waking a parked thread that nothing else will need. */
    WAKE_TIME = 30000,
    /* Work that one thread runs whole is timed only if it is expected to take this long. */
    TIMED_TIME = 250,
    /* How long a job waits for the thread that has its objects in the cache: to start it or to end
     * it. */
    GRACE_TIME = 8000,
    /* Between two looks of an idle thread at the work queue. */
    LOOK_TIME = 4000,
    /* An idle thread spins this long before it sleeps. */
    SPIN_TIME = 80000,
    /* Threads stay this long after the last holder, for hosts that make a queue for each task. */
    LINGER_TIME = 200000000,
};
