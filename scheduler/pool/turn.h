/* A thread's turn at a job, the same for driver threads and waiting hosts. */
#pragma once

#include "scheduler/pool/work_queue.h"

struct outcome {
    struct job *job; /* if this thread finished it, and owes it the call of `done`; or NULL */
    int status;
};

/* Runs a whole job, or chunks of a launch until none is left to deal. */
struct outcome turn_run(struct turn turn, unsigned seat);

/* Runs all of a job that no other thread knows of, and returns its status. It needs no seat. */
int turn_run_whole(struct job *job);
