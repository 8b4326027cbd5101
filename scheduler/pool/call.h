/* Calls bring threads to a parallel loop. Each member gets exactly one: at once if its slot is
 * free, and otherwise from the slot's own list of missed calls. So none needs the work queue. */
#pragma once

#include "scheduler/pool/parallel_for.h"

/* A call is the address of a loop, with one of these. */
enum role {
    ROLE_MEMBER = 0,
    ROLE_LEADER = 8,       /* calls the planned threads of its cluster */
    ROLE_LATE_LEADER = 16, /* calls the others, for a loop that has grown */
    ROLE_FIRST = 24,       /* looks after the spared slot, and sees when the loop is overdue */
    ROLE_MASK = 24,
};

/* Calls a leader in each cluster, and leaves a missed call with the busy threads before it. */
void call_leaders(struct parallel_for *loop, enum role role, struct thread_set *sleepers);

/* The second level, for the leader in `slot`. */
void call_cluster(struct parallel_for *loop, unsigned slot, enum role role);

/* Leaves a missed call, and wakes nobody. */
void call_later(struct parallel_for *loop, unsigned slot);

/* Repeats the oldest missed call if the slot is free. Whoever frees a slot sees to this. */
void call_again(unsigned slot);

/* For a waiting thread that holds `slot`: the oldest missed call, if it waits for that job. */
struct parallel_for *call_take_awaited(unsigned slot, const struct waiter *waiter,
                                       bool *has_foreign);
