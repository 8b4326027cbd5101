/* A parallel loop distributes the indices of one job among its members: the threads that take part.
 *
 * The loop may outlive its job. The job is done when its last index is, and does not wait for a
 * thread that was called but is still waking up: that one finds the ranges empty. So a thread may
 * follow `job` and `work` only while it has unreported indices, or the work queue's lock with the
 * job in the queue. */
#pragma once

#include "scheduler/chunk.h"
#include "scheduler/scheduler.h"

struct parallel_for {
    /* Constant once another thread can see the loop, but for the distribution's counters. */
    struct job *job;
    const struct work *work; /* the job's, like the next: members then need not fetch the job */
    void (*started)(struct job *job);
    struct distribution distribution;
    uint64_t index_time; /* expected of one index, in nanoseconds */
    uint64_t spared_until;
    uint64_t overdue_at;

    /* Read for each chunk, and seldom written; relaxed. */
    atomic_int status; /* a failure */
    /* Left to the host until `spared_until`; then the member that swaps it out calls it. */
    atomic_uint spared_slot;
    /* Not all threads that could help were called. The member that clears it, at `overdue_at`, does
     * so. */
    atomic_bool may_grow;

    /* Written by each member as it comes and goes; relaxed unless stated. */
    char counter_spacing[CACHE_LINE_SPACING / 2];
    atomic_uint references; /* the job's, and one for each member or call; acquire and release */
    atomic_uint arrivals;
    atomic_bool has_started;
    _Atomic uint64_t busy_time;
    _Atomic uint64_t unfinished; /* indices not yet reported as run; acquire and release */

    char spacing[CACHE_LINE_SPACING];
    struct range ranges[];
};

/* The time that one thread is expected to need: the work's guess, corrected by experience. */
uint64_t expected_time(const struct work *work);

/* Learns from the time that the work took, summed over threads. */
void learn_time(const struct work *work, uint64_t nanoseconds);

/* How many threads of its team could have a chunk at the same time. */
unsigned most_members(const struct job *job);

/* Plans for `members` threads, and returns the job's reference. NULL means that memory ran out. */
struct parallel_for *parallel_for_create(struct job *job, unsigned members, uint64_t expected,
                                         uint64_t now);

void parallel_for_retain(struct parallel_for *loop, unsigned references);
void parallel_for_release(struct parallel_for *loop, unsigned references);

/* A member starts in the range of its rank in the team, if each has one. */
struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned rank);

/* Once the loop has failed, chunks are taken only to be counted. */
bool parallel_for_next_chunk(struct parallel_for *loop, struct cursor *cursor, struct chunk *chunk);

/* Gives the other members a moment to leave, so that the caller, who has run `indices`, is last. */
void parallel_for_await_others(struct parallel_for *loop, uint64_t indices, uint64_t deadline);

/* Reports a member's indices as run. Returns whether they were the last. */
bool parallel_for_leave(struct parallel_for *loop, uint64_t indices, uint64_t busy_time);
