/* The jobs that nobody has claimed, and the loops that may have to grow. Each team has its own list
 * of jobs, so that none waits behind one for other threads.
 *
 * The rule that makes them progress: of the slots that a job or a loop could use, a free one is
 * WATCHING, or none is free. Every unlocking restores the rule. Whoever takes a watcher away or
 * frees a slot calls work_queue_review, or claims a look. */
#pragma once

#include "scheduler/pool/call.h"

/* Adds a job for other threads to run. A host passes the slot of its CPU, and a driver thread
 * NO_SLOT. */
void work_queue_add(struct job *job, unsigned host_slot);

/* Tells in which slot a host waits, so that the one where it last submitted is not kept for it. */
void work_queue_place_host(unsigned slot);
/* Begins a job on the calling thread, which holds `slot`. Returns NULL if it is to run the job
 * whole, or else a loop in which it has ROLE_FIRST. */
struct parallel_for *work_queue_begin(struct job *job, unsigned slot);

/* Whether the queue has use for the slot, now or later. */
bool work_queue_wants(unsigned slot);

/* Whether the queue may have something for the slot: now, or for a first look also later. The
 * caller must then call work_queue_take. Until it has, others are told no, and do not line up. */
bool work_queue_claim_look(unsigned slot, bool is_first);

/* Without a waiter, this is for the slot's thread, and takes the slot if there is a job. A waiter
 * holds the slot, and `has_foreign` tells it of a job that it does not wait for. */
struct job *work_queue_take(unsigned slot, const struct waiter *waiter, bool *has_foreign);

/* Grows the loops that are overdue, drops those that are finished, and restores the rule. An empty
 * queue is not locked. */
void work_queue_review(void);

/* For a waiting thread that goes on running or falls asleep. Frees `slot`, unless it is NO_SLOT. */
void work_queue_vacate(unsigned slot, bool is_falling_asleep);

/* Whether the slot's CPU may be wanted by another thread of the pool, or by a host. Only then is it
 * right to yield while spinning: any other taker would keep the CPU for a whole time slice. */
bool work_queue_is_crowded(unsigned slot);
