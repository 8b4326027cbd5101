/* The threads that may run a job: all of the driver's, or a sub-device's. */
#pragma once

#include "topology/thread_set.h"

struct team {
    struct thread_set threads;
    unsigned size;
    bool is_confined; /* a sub-device's: its work stays on its own CPUs, so no host takes part */

    /* The team's part of the work queue, under that queue's lock. All start as zero. */
    struct job *oldest, *newest;
    struct team *next_with_jobs;
};
