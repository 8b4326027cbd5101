/* The jobs that may have use for another thread: those that nobody has claimed, and all launches.
 * Each team has its own list, so that no job waits behind one for other threads.
 *
 * The rule that makes jobs progress: a team with an unclaimed job has a watcher, or no free thread.
 * Whoever adds such a job, or takes a watcher away, restores it. */
#pragma once

#include "scheduler/pool/seat.h"
#include "scheduler/scheduler.h"

/* What a thread does next: all of `job`, or its part of `call.launch`. */
struct turn {
    struct job *job;
    struct call call;
    /* The thread has submitted the job or waits for it, so its objects are in this CPU's cache. */
    bool is_keeper;
};

/* Adds a job for other threads to run. A host passes the seat of its CPU, and a driver thread
 * NO_SEAT. */
void work_queue_add(struct job *job, unsigned host_seat);

/* Begins a job on the calling thread, which works in `seat`. The job enters the queue only if
 * others might help with it. */
struct turn work_queue_begin(struct job *job, unsigned seat);

enum look {
    LOOK_NOTHING,
    LOOK_TURN,
    LOOK_UNRIPE,  /* there is a job, but it is still left to its submitter */
    LOOK_FOREIGN, /* there is a job for the seat, but the guest does not wait for it */
};

/* Finds a turn for a seat's own idle thread, and makes the seat busy. */
enum look work_queue_take(unsigned seat, uint64_t now, struct turn *turn);

/* Finds a turn for a host that has borrowed `seat`. */
enum look work_queue_take_awaited(unsigned seat, const struct waiter *waiter, uint64_t now,
                                  struct turn *turn);

/* For the member that finishes a launch. */
void work_queue_remove(struct job *job);

/* Restores the rule, for a thread that may have been a watcher and is now busy. */
void work_queue_cover(void);

/* The same, for a host that has returned `seat` and goes on running or falls asleep. */
void work_queue_vacate(unsigned seat, bool is_falling_asleep);

/* Whether the seat's CPU may be wanted by another thread of the pool, or by a host. Only then is it
 * right to yield while spinning: any other taker would keep the CPU for a whole time slice. */
bool work_queue_is_crowded(unsigned seat);

/* These three take no lock. */
bool work_queue_is_empty(void);
bool work_queue_has_unclaimed(void);
bool work_queue_has_ripe(uint64_t now);

/* Around fork. The child starts with an empty queue. */
void work_queue_lock(void);
void work_queue_unlock(void);
void work_queue_clear(void);
