/* Which idle threads are told of work. They are tried in the placement's wake order. */
#pragma once

#include "scheduler/pool/launch.h"
#include "scheduler/pool/seat.h"

/* Calls up to `count` free threads of the launch's team, but not its spared seat, in two levels:
 * the caller calls one in each cluster, and that one calls the rest. Returns whether anybody comes.
 * The job must be alive. */
bool wake_members(struct launch *launch, unsigned count, struct alarms *alarms);

/* The second level, for the thread in `seat` that was called with `reach`. */
void wake_cluster(struct launch *launch, unsigned seat, unsigned reach, struct alarms *alarms);

/* Calls one seat, if it is free. */
void wake_seat(struct launch *launch, unsigned seat, struct alarms *alarms);

/* Sees to it that up to `count` threads of the team, other than the one in `host_seat`, will soon
 * look at the work queue. Returns whether any will. */
bool wake_watchers(const struct team *team, unsigned count, unsigned host_seat,
                   struct alarms *alarms);

/* The same for one seat, if it is the team's. */
void wake_watcher(const struct team *team, unsigned seat, struct alarms *alarms);
