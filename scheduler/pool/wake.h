/* Which idle threads are told of work. They are tried in the placement's wake order. */
#pragma once

#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/slot.h"

/* Calls up to `count` free threads of the loop's team, but not its spared slot, in two levels: the
 * caller calls one in each cluster, and that one calls the rest. Returns whether anybody comes. The
 * job must be alive. */
bool wake_members(struct parallel_for *loop, unsigned count, struct wakeups *wakeups);

/* The second level, for the thread in `slot` that was called with `reach`. */
void wake_cluster(struct parallel_for *loop, unsigned slot, unsigned reach,
                  struct wakeups *wakeups);

/* Calls one slot, if it is free. */
void wake_slot(struct parallel_for *loop, unsigned slot, struct wakeups *wakeups);

/* Sees to it that up to `count` threads of the team, other than the one in `host_slot`, will soon
 * look at the work queue. Returns whether any will. */
bool wake_watchers(const struct team *team, unsigned count, unsigned host_slot,
                   struct wakeups *wakeups);

/* Makes the thread of one slot a watcher, if it is the team's. */
void wake_watcher(const struct team *team, unsigned slot, struct wakeups *wakeups);
