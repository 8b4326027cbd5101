/* Runs a thread's assignment, in the same way for driver threads and waiting hosts. */
#pragma once

#include "scheduler/pool/work_queue.h"

/* Runs a whole job, or chunks of a parallel loop until none is left, in the slot that the caller
 * holds. If that ends the job, it returns what `done` does. `should_rest` frees the slot before the
 * job can end, so that the next job finds this thread free instead of waking another. */
struct job *assignment_run(struct assignment assignment, unsigned slot, bool should_rest);

/* Runs all of a job that no other thread knows of, and returns its status. It needs no slot. */
int assignment_run_whole(struct job *job);
