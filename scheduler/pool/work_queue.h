/* The jobs that may have use for another thread: those that nobody has claimed, and all parallel
 * loops. Each team has its own list of the former, so that none waits behind one for other threads.
 *
 * The rule that makes jobs progress: if a team has an unclaimed job or a loop that may grow, one of
 * its free slots is WATCHING, or else all of its slots are. Every unlocking restores the rule, and
 * whoever takes a watcher without the lock calls work_queue_review. */
#pragma once

#include "scheduler/pool/wake.h"

/* What a thread does next: all of `job`, or its part of `loop`, or nothing. */
struct assignment {
    struct job *job;
    struct parallel_for *loop; /* with a reference */
    enum role role;
    /* The thread has submitted the job or waits for it, so its objects are in this CPU's cache. */
    bool should_end_job;
};

/* Adds a job for other threads to run. A host passes the slot of its CPU, and a driver thread
 * NO_SLOT. */
void work_queue_add(struct job *job, unsigned host_slot);

/* Begins a job on the calling thread, which holds `slot`. It enters the queue only if others might
 * help with it. */
struct assignment work_queue_begin(struct job *job, unsigned slot);

/* For a slot's own thread, as a watcher. Takes the slot if there is an assignment, and stops the
 * watching if the queue has no more use for it. */
struct assignment work_queue_take(unsigned slot);

/* For a waiting thread that holds `slot`. `has_foreign` tells of a job that the slot could run, but
 * that the thread does not wait for. */
struct assignment work_queue_take_awaited(unsigned slot, const struct waiter *waiter,
                                          bool *has_foreign);

/* For the member that finishes the loop. */
void work_queue_remove(struct parallel_for *loop);

/* Grows the loops that are overdue, and restores the rule. */
void work_queue_review(void);

/* Does what calls outside the lock have left to do. */
void work_queue_follow_up(const struct wakeups *wakeups);

/* For a waiting thread that goes on running or falls asleep. Frees `slot`, unless it is NO_SLOT. */
void work_queue_vacate(unsigned slot, bool is_falling_asleep);

/* Whether the slot's CPU may be wanted by another thread of the pool, or by a host. Only then is it
 * right to yield while spinning: any other taker would keep the CPU for a whole time slice. */
bool work_queue_is_crowded(unsigned slot);

/* A hint that a look is worth the lock. */
bool work_queue_has_stealable(void);

/* The queue is locked around fork, and the child starts with an empty queue. */
void work_queue_lock(void);
void work_queue_unlock(void);
void work_queue_clear(void);
