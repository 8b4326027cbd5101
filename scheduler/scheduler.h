/* Runs jobs on threads. It knows nothing of OpenCL: a job is some work and two callbacks. pool/
 * implements this interface with the driver's own threads, and openmp/ with the host's. */
#pragma once

#include "scheduler/team.h"
#include "scheduler/waiter.h"
#include "scheduler/work.h"

/* One run of some work. Callbacks come on any thread, under no lock. */
struct job {
    const struct work *work; /* with at least one index */
    struct team *team;
    /* Jobs are numbered within streams, so that a waiter can say which ones it waits for. */
    const void *stream;
    uint64_t serial;

    void (*started)(struct job *job); /* or NULL */
    /* Gets 0 or the work's failure, and has the job back. It may return a job that has just become
     * ready, in place of submitting it: a chain then stays on one thread, and out of the queue. */
    struct job *(*done)(struct job *job, int status);

    /* The scheduler's own, under the work queue's lock while nobody has claimed the job. */
    struct job *newer;
    uint64_t stealable_at; /* the time until which other threads leave it to its submitter */
};

/* All threads. */
struct team *scheduler_team(void);

/* Whether there may be teams of some of the threads. */
bool scheduler_can_confine(void);

/* Pins the team's threads, unless the settings forbid it. */
void scheduler_confine(const struct team *team);

/* Threads end soon after the last holder has let go. */
void scheduler_hold(void);
void scheduler_let_go(void);

/* A holder calls this before it submits. It starts the threads that do not run yet, or returns
 * false; a later call tries again. */
bool scheduler_start(void);

/* The job runs without any further call. */
void scheduler_submit(struct job *job);

/* Submits the job, but runs a tiny one, and the tiny ones that follow it, before this returns. */
void scheduler_submit_or_run(struct job *job);

/* Submits `job`, unless it is NULL, and returns once the waiter is released. Meanwhile the caller
 * runs jobs that the waiter waits for, where it may. */
void scheduler_wait(struct waiter *waiter, struct job *job);
