/* The times that the pool's decisions rest on, in nanoseconds. docs/internals/scheduling.md has the
 * costs that they are weighed against. */
#pragma once

enum {
    /* Predictable work up to this long runs inside the call that submits it. */
    TINY_TIME = 5000,
    /* Work that one thread runs whole is timed if it is expected to take this long. */
    TIMED_TIME = 250,
    /* The least work that pays for calling one more thread, */
    SLICE_TIME = 2500,
    /* the same for a thread beyond the number of CPUs, which costs context switches, */
    OVERSUBSCRIBED_SLICE_TIME = 200000,
    /* and the least that pays for waking a parked thread that nothing else will need. */
    WAKE_TIME = 30000,
    /* Ranges are not cut into chunks much shorter than this: a thief would gain less than it costs
     * to move the chunk's data between caches. */
    CHUNK_TIME = 5000,
    /* The thread with the job's objects in its cache waits this long to be the one to end it. */
    AWAIT_OTHERS_TIME = 20000,
    /* Assumed of unpredictable work that has never been timed. */
    UNTIMED_TIME = 1000000,
    /* A host that has submitted a job has this long to come and wait for it. */
    GRACE_TIME = 8000,
    /* Between two looks of an idle thread at the work queue. */
    LOOK_TIME = 4000,
    /* An idle driver thread spins this long before it parks, */
    SPIN_TIME = 80000,
    /* and a waiting host this long: its waking up would be added to the job's time. */
    HOST_SPIN_TIME = 300000,
    /* Threads stay this long after the last holder, for hosts that make a queue for each task. */
    LINGER_TIME = 200000000,
};
