/* The jobs that may have use for another thread: those that nobody has claimed, and all parallel
 * loops. Each team has its own list, so that no job waits behind one for other threads.
 *
 * The rule that makes jobs progress: a team with an unclaimed job has a watcher, or no free thread.
 * Whoever adds such a job, or takes a watcher away, restores it. */
#pragma once

#include "scheduler/pool/slot.h"
#include "scheduler/scheduler.h"

/* What a thread does next: all of `job`, or its part of `call.loop`. */
struct assignment {
    struct job *job;
    struct call call;
    /* The thread has submitted the job or waits for it, so its objects are in this CPU's cache. */
    bool should_end_job;
};

/* Adds a job for other threads to run. A host passes the slot of its CPU, and a driver thread
 * NO_SLOT. */
void work_queue_add(struct job *job, unsigned host_slot);

/* Begins a job on the calling thread, which works in `slot`. The job enters the queue only if
 * others might help with it. */
struct assignment work_queue_begin(struct job *job, unsigned slot);

enum look {
    LOOK_NOTHING,
    LOOK_ASSIGNMENT,
    LOOK_NOT_YET, /* there is a job, but it is still left to its submitter */
    LOOK_FOREIGN, /* there is a job for the slot, but the helping host does not wait for it */
};

/* Finds an assignment for a slot's own idle thread, and makes the slot busy. */
enum look work_queue_take(unsigned slot, uint64_t now, struct assignment *assignment);

/* Finds an assignment for a host that has borrowed `slot`. */
enum look work_queue_take_awaited(unsigned slot, const struct waiter *waiter, uint64_t now,
                                  struct assignment *assignment);

/* Takes a job out of the queue, for the member that finishes its parallel loop. */
void work_queue_remove(struct job *job);

/* Restores the rule, for a thread that may have been a watcher and is now busy. */
void work_queue_ensure_watchers(void);

/* Restores the rule, for a host that has returned `slot` and goes on running or falls asleep. */
void work_queue_vacate(unsigned slot, bool is_falling_asleep);

/* Whether the slot's CPU may be wanted by another thread of the pool, or by a host. Only then is it
 * right to yield while spinning: any other taker would keep the CPU for a whole time slice. */
bool work_queue_is_crowded(unsigned slot);

/* The next three take no lock. */
bool work_queue_is_empty(void);
bool work_queue_has_unclaimed(void);
bool work_queue_has_stealable(uint64_t now);

/* The queue is locked around fork, and the child starts with an empty queue. */
void work_queue_lock(void);
void work_queue_unlock(void);
void work_queue_clear(void);
