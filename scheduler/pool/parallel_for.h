/* A parallel loop distributes the indices of one job among its members: the threads that take part.
 * What they count goes through a tree of two levels, the cluster and the loop, so that no cache
 * line is written by more than a cluster's threads, or by one of each cluster.
 *
 * The loop may outlive its job. The job is done when its last index is, and does not wait for a
 * thread that was called but is still waking up: that one finds the ranges empty. So a thread may
 * follow `job` and `work` only while it has unreported grains, or the work queue's lock with the
 * loop in the queue. */
#pragma once

#include "scheduler/chunk.h"
#include "scheduler/scheduler.h"

#include <stdalign.h>

enum { LOOP_ALIGNMENT = CACHE_LINE_SPACING / 2 };

/* A node of that tree. All changes acquire and release. */
struct tree_node {
    /* Members at work, and the grains and the time that they have reported. The member that leaves
     * its cluster without members carries the rest up. */
    alignas(LOOP_ALIGNMENT) _Atomic uint64_t tally;
    /* A cluster has one for each member or call, and the loop one for each cluster that has any,
     * and the job's. */
    alignas(LOOP_ALIGNMENT) atomic_uint references;
};

struct parallel_for {
    /* Constant once another thread can see the loop. */
    const struct work *work; /* the job's, like `started`: members then need not fetch the job */
    struct distribution distribution;
    struct job *job;
    void (*started)(struct job *job);
    uint32_t least_chunk;         /* a smaller one would not pay for taking it */
    uint64_t grain_time;          /* expected, in nanoseconds */
    uint64_t overdue_at;          /* NEVER if the plan has all threads that could help */
    unsigned own_slot, host_slot; /* in the plan, but not to be called; or NO_SLOT */
    struct thread_set planned;    /* the threads that start with a range */
    void *block;                  /* from malloc */

    /* Read for each chunk, and seldom written; relaxed. */
    alignas(LOOP_ALIGNMENT) atomic_int status; /* a failure */
    atomic_bool has_started;
    /* The host's slot, until the host joins or is late. Whoever swaps it out calls it. */
    atomic_uint spared_slot;
    /* Written under the work queue's lock. An overdue loop grows to its whole team, once. */
    atomic_bool may_grow;
    bool has_grown;
    struct parallel_for *newer;

    struct tree_node root, clusters[];
};

/* The time that one thread is expected to need: the work's guess, corrected by experience. */
uint64_t expected_time(const struct work *work);

/* Learns from the time that the work took, summed over threads. */
void learn_time(const struct work *work, uint64_t nanoseconds);

/* How many threads of its team could have a chunk at the same time, and how many it is worth. */
unsigned most_members(const struct job *job);
unsigned worthwhile_members(const struct job *job);

/* Returns the job's reference, or NULL when out of memory. */
struct parallel_for *parallel_for_create(struct job *job, const struct thread_set *planned);

/* References for threads of the cluster of `slot`. NO_SLOT releases the job's. */
void parallel_for_retain(struct parallel_for *loop, unsigned slot, unsigned references);
void parallel_for_release(struct parallel_for *loop, unsigned slot, unsigned references);

struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned slot);

/* Gives the other members a moment to leave, so that the caller, who has run `grains`, is last. */
void parallel_for_await_others(struct parallel_for *loop, unsigned slot, uint32_t grains);

/* Reports a member's grains as run. Returns whether they were the last. */
bool parallel_for_leave(struct parallel_for *loop, unsigned slot, uint32_t grains, uint64_t time);
