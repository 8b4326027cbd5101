/* Runs a thread's assignment, in the same way for driver threads and waiting hosts. */
#pragma once

#include "scheduler/pool/work_queue.h"

struct outcome {
    struct job *job; /* if this thread finished it, and owes it the call of `done`; or NULL */
    int status;
};

/* Runs a whole job, or chunks of a parallel loop until none is left. */
struct outcome assignment_run(struct assignment assignment, unsigned slot);

/* Runs all of a job that no other thread knows of, and returns its status. It needs no slot. */
int assignment_run_whole(struct job *job);
