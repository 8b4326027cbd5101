/* Runs a thread's assignment, in the same way for driver threads and waiting hosts. */
#pragma once

#include "scheduler/pool/work_queue.h"

/* How a thread stands to a slot; on its own stack. Work may call the application, and if that
 * blocks in the driver, the thread loses its slot. */
struct hold {
    unsigned slot; /* or NO_SLOT */
    enum { HOLD_HOST, HOLD_RESTING, HOLD_WORKING } kind;
};

/* Runs all of a job that no other thread knows of, and returns its status. It needs no slot. */
int assignment_run_whole(struct job *job);

/* These begin a job, or join a loop until no chunk is left. If that ends the job, they return what
 * `done` does. `should_rest` frees the slot before the job can end, so that the next job finds this
 * thread free instead of waking another. */
struct job *assignment_begin(struct job *job, struct hold *hold, bool should_rest);
struct job *assignment_join(struct parallel_for *loop, struct hold *hold, enum role role,
                            bool should_rest);
