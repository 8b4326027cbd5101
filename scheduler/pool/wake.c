/* Choosing the threads to call. */
#include "scheduler/pool/wake.h"

#include "topology/topology.h"

/* Reserved seats. They are called together, so that the launch's counter is written once. */
struct callees {
    unsigned count;
    uint16_t seats[MOST_THREADS];
};

static bool reserve(struct callees *callees, unsigned seat, struct alarms *alarms)
{
    if (!seat_reserve(seat, alarms))
        return false;
    callees->seats[callees->count++] = (uint16_t)seat;
    return true;
}

static void call_all(struct launch *launch, const struct callees *callees, unsigned reach)
{
    if (callees->count > 0)
        launch_retain(launch, callees->count);
    for (unsigned i = 0; i < callees->count; i++) {
        unsigned rank = thread_set_rank(&launch->job->team->threads, callees->seats[i]);
        seat_call(callees->seats[i], (struct call){launch, launch->work, rank, reach});
    }
}

void wake_seat(struct launch *launch, unsigned seat, struct alarms *alarms)
{
    struct callees callees;
    callees.count = 0;
    reserve(&callees, seat, alarms);
    call_all(launch, &callees, 0);
}

static bool is_candidate(const struct launch *launch, unsigned seat)
{
    return thread_set_has(&launch->job->team->threads, seat) &&
           seat != atomic_load_explicit(&launch->spared_seat, memory_order_relaxed);
}

/* The place in the wake order that has `count` free candidates before it. */
static unsigned find_reach(const struct launch *launch, unsigned count)
{
    const struct placement *placement = topology_placement();
    if (count + 1 >= launch->deal.thread_count)
        return placement->thread_count;
    unsigned reach = 0;
    for (; count > 0 && reach < placement->thread_count; reach++) {
        unsigned seat = placement->wake_order[reach];
        count -= is_candidate(launch, seat) && seat_is_free(seat_state(seat));
    }
    return reach;
}

bool wake_members(struct launch *launch, unsigned count, struct alarms *alarms)
{
    const struct placement *placement = topology_placement();
    unsigned reach = find_reach(launch, count);
    struct thread_set led_clusters = {0};
    struct callees leaders;
    leaders.count = 0;
    for (unsigned place = 0; place < reach; place++) {
        unsigned seat = placement->wake_order[place], cluster = placement->clusters[seat];
        if (!thread_set_has(&led_clusters, cluster) && is_candidate(launch, seat) &&
            reserve(&leaders, seat, alarms))
            thread_set_add(&led_clusters, cluster);
    }
    call_all(launch, &leaders, reach);
    return leaders.count > 0;
}

void wake_cluster(struct launch *launch, unsigned seat, unsigned reach, struct alarms *alarms)
{
    const struct placement *placement = topology_placement();
    struct callees followers;
    followers.count = 0;
    for (unsigned place = 0; place < reach; place++) {
        unsigned other = placement->wake_order[place];
        if (other != seat && placement->clusters[other] == placement->clusters[seat] &&
            is_candidate(launch, other))
            reserve(&followers, other, alarms);
    }
    call_all(launch, &followers, 0);
}

/* A called thread counts as a watcher: it finds another before it settles down to work. */
static bool enlist(unsigned seat, bool may_be_parked, struct alarms *alarms)
{
    unsigned state = seat_state(seat);
    if (state == SEAT_RESERVED || state == SEAT_CALLED)
        return true;
    return (may_be_parked || state != SEAT_PARKED) && seat_watch(seat, alarms);
}

static unsigned enlist_some(const struct team *team, unsigned count, unsigned host_seat,
                            bool may_be_parked, struct alarms *alarms)
{
    const struct placement *placement = topology_placement();
    unsigned found = 0;
    for (unsigned place = 0; found < count && place < placement->thread_count; place++) {
        unsigned seat = placement->wake_order[place];
        found += seat != host_seat && thread_set_has(&team->threads, seat) &&
                 enlist(seat, may_be_parked, alarms);
    }
    return found;
}

bool wake_watchers(const struct team *team, unsigned count, unsigned host_seat,
                   struct alarms *alarms)
{
    return enlist_some(team, count, host_seat, false, alarms) == count ||
           enlist_some(team, count, host_seat, true, alarms) > 0;
}

void wake_watcher(const struct team *team, unsigned seat, struct alarms *alarms)
{
    if (seat != NO_SEAT && thread_set_has(&team->threads, seat))
        enlist(seat, true, alarms);
}
