/* A parallel loop distributes the indices of one job among its members: the threads that take part.
 * What they count goes through a tree of two levels, the cluster and the loop, so that no cache
 * line is written by more than a cluster's threads, or by one of each cluster.
 *
 * The loop may outlive its job. The job is done when its last index is, and does not wait for a
 * thread that was called but has not come yet: that one finds the ranges empty. So a thread may
 * follow pointers to the job and its parts only while it has unreported grains. */
#pragma once

#include "scheduler/chunk.h"
#include "scheduler/pool/slot.h"
#include "scheduler/scheduler.h"

enum { LOOP_ALIGNMENT = CACHE_LINE_SPACING / 2 };

/* A node of that tree. All changes acquire and release. */
struct tree_node {
    /* Members at work, and the grains and the time that they have reported. The member that leaves
     * its cluster without members carries the rest up. */
    alignas(LOOP_ALIGNMENT) _Atomic uint64_t tally;
    /* A cluster has one for each thread that is to come or has not left, and the loop one for each
     * cluster that has any. */
    alignas(LOOP_ALIGNMENT) atomic_uint references;
};

struct parallel_for {
    /* Constant once another thread can see the loop. */
    struct job *original, job;
    bool is_confined;
    struct distribution distribution;
    struct cursor cursor;   /* each member's first */
    uint64_t grain_time;    /* expected, in nanoseconds */
    uint64_t chunk_time;    /* that a chunk should not exceed */
    uint64_t overdue_at;    /* NEVER if the plan has all threads that could help */
    unsigned first_slot;    /* planned, and held by the submitter */
    unsigned spared_slot;   /* planned, but left to a host for now; or NO_SLOT */
    loop_link *next_missed; /* for each slot, a link of its list */
    void *block;            /* from malloc */
    struct thread_set late; /* the rest of the team, which is called if the loop is overdue */

    /* Read for each chunk, and seldom written; relaxed. */
    alignas(LOOP_ALIGNMENT) atomic_int status; /* a failure */
    atomic_bool has_started;
    struct parallel_for *next; /* in the work queue, under its lock */

    struct tree_node root, clusters[];
};

/* The time that one thread is expected to need: the work's guess, corrected by experience. */
uint64_t expected_time(const struct work *work);

/* Learns from the time that the work took, summed over threads. */
void learn_time(const struct work *work, uint64_t nanoseconds);

/* Each planned thread has a reference. Returns NULL when out of memory. */
struct parallel_for *parallel_for_create(struct job *job, const struct thread_set *planned);
void parallel_for_retain(struct parallel_for *loop, const struct thread_set *threads);
void parallel_for_release(struct parallel_for *loop, unsigned slot);

struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned slot);
bool parallel_for_is_finished(const struct parallel_for *loop);

/* Reports a member's grains as run. Returns whether they were the last. */
bool parallel_for_leave(struct parallel_for *loop, unsigned slot, uint32_t grains, uint64_t time);
