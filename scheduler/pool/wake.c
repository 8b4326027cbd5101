/* Choosing the threads to call. */
#include "scheduler/pool/wake.h"

#include "topology/topology.h"

/* Reserved slots. They are called together, so that the loop's counter is written once. */
struct callees {
    unsigned count;
    uint16_t slots[MOST_THREADS];
};

static bool reserve(struct callees *callees, unsigned slot, struct wakeups *wakeups)
{
    if (!slot_reserve(slot, wakeups))
        return false;
    callees->slots[callees->count++] = (uint16_t)slot;
    return true;
}

static void call_all(struct parallel_for *loop, const struct callees *callees, unsigned reach)
{
    if (callees->count > 0)
        parallel_for_retain(loop, callees->count);
    for (unsigned i = 0; i < callees->count; i++) {
        unsigned rank = thread_set_rank(&loop->job->team->threads, callees->slots[i]);
        slot_call(callees->slots[i], (struct call){loop, loop->work, rank, reach});
    }
}

void wake_slot(struct parallel_for *loop, unsigned slot, struct wakeups *wakeups)
{
    struct callees callees;
    callees.count = 0;
    reserve(&callees, slot, wakeups);
    call_all(loop, &callees, 0);
}

static bool is_candidate(const struct parallel_for *loop, unsigned slot)
{
    return thread_set_has(&loop->job->team->threads, slot) &&
           slot != atomic_load_explicit(&loop->spared_slot, memory_order_relaxed);
}

/* The place in the wake order that has `count` free candidates before it. */
static unsigned find_reach(const struct parallel_for *loop, unsigned count)
{
    const struct placement *placement = topology_placement();
    if (count + 1 >= loop->distribution.thread_count)
        return placement->thread_count;
    unsigned reach = 0;
    for (; count > 0 && reach < placement->thread_count; reach++) {
        unsigned slot = placement->wake_order[reach];
        count -= is_candidate(loop, slot) && slot_is_free(slot_state(slot));
    }
    return reach;
}

bool wake_members(struct parallel_for *loop, unsigned count, struct wakeups *wakeups)
{
    const struct placement *placement = topology_placement();
    unsigned reach = find_reach(loop, count);
    struct thread_set led_clusters = {0};
    struct callees leaders;
    leaders.count = 0;
    for (unsigned place = 0; place < reach; place++) {
        unsigned slot = placement->wake_order[place], cluster = placement->clusters[slot];
        if (!thread_set_has(&led_clusters, cluster) && is_candidate(loop, slot) &&
            reserve(&leaders, slot, wakeups))
            thread_set_add(&led_clusters, cluster);
    }
    call_all(loop, &leaders, reach);
    return leaders.count > 0;
}

void wake_cluster(struct parallel_for *loop, unsigned slot, unsigned reach, struct wakeups *wakeups)
{
    const struct placement *placement = topology_placement();
    struct callees followers;
    followers.count = 0;
    for (unsigned place = 0; place < reach; place++) {
        unsigned other = placement->wake_order[place];
        if (other != slot && placement->clusters[other] == placement->clusters[slot] &&
            is_candidate(loop, other))
            reserve(&followers, other, wakeups);
    }
    call_all(loop, &followers, 0);
}

/* A called thread counts as a watcher: it finds another before it settles down to work. */
static bool enlist(unsigned slot, bool may_be_parked, struct wakeups *wakeups)
{
    unsigned state = slot_state(slot);
    if (state == SLOT_RESERVED || state == SLOT_CALLED)
        return true;
    return (may_be_parked || state != SLOT_PARKED) && slot_watch(slot, wakeups);
}

static unsigned enlist_some(const struct team *team, unsigned count, unsigned host_slot,
                            bool may_be_parked, struct wakeups *wakeups)
{
    const struct placement *placement = topology_placement();
    unsigned found = 0;
    for (unsigned place = 0; found < count && place < placement->thread_count; place++) {
        unsigned slot = placement->wake_order[place];
        found += slot != host_slot && thread_set_has(&team->threads, slot) &&
                 enlist(slot, may_be_parked, wakeups);
    }
    return found;
}

bool wake_watchers(const struct team *team, unsigned count, unsigned host_slot,
                   struct wakeups *wakeups)
{
    return enlist_some(team, count, host_slot, false, wakeups) == count ||
           enlist_some(team, count, host_slot, true, wakeups) > 0;
}

void wake_watcher(const struct team *team, unsigned slot, struct wakeups *wakeups)
{
    if (slot != NO_SLOT && thread_set_has(&team->threads, slot))
        enlist(slot, true, wakeups);
}
