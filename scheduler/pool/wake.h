/* Which threads are told of work. */
#pragma once

#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/slot.h"

/* A call is the address of a loop, with a reference for the callee, and one of these. */
enum role {
    ROLE_MEMBER = 0,
    ROLE_LEADER = 8,       /* calls the planned threads of its cluster */
    ROLE_LATE_LEADER = 16, /* calls the others, for a loop that has grown */
    ROLE_MASK = 24,
};

/* `count` threads of the team, in the placement's wake order: `first` unless it is NO_SLOT, and
 * then free ones as far as there is a choice. */
struct thread_set choose_members(const struct team *team, unsigned count, unsigned first);

/* Calls a leader in each cluster, and returns whether any comes. Here and below the job must be
 * alive. */
bool wake_leaders(struct parallel_for *loop, enum role role, struct wakeups *wakeups);

/* The second level, for the leader in `slot`. */
void wake_cluster(struct parallel_for *loop, unsigned slot, enum role role,
                  struct wakeups *wakeups);

/* Calls one slot, which may be NO_SLOT, and returns whether it comes. */
bool wake_slot(struct parallel_for *loop, unsigned slot, enum role role, struct wakeups *wakeups);

/* Makes up to `count` free ones of `threads` watch the work queue. If none is free, all of them
 * will once they are, and this returns false. It leaves out `host_slot`. */
bool wake_watchers(const struct thread_set *threads, unsigned count, unsigned host_slot,
                   struct wakeups *wakeups);
