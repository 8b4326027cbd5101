/* Choosing the threads to call. */
#include "scheduler/pool/wake.h"

struct thread_set choose_members(const struct team *team, unsigned count, unsigned first)
{
    if (count == team->size)
        return team->threads;
    const uint16_t *order = topology_placement()->wake_order;
    for (unsigned place = 1; place < count; place++)
        __builtin_prefetch(&slots[order[place]]);
    struct thread_set chosen = {0};
    unsigned spare = team->size - count;
    if (first != NO_SLOT) {
        thread_set_add(&chosen, first);
        count--;
    }
    for (; count > 0; order++) {
        if (*order == first || !thread_set_has(&team->threads, *order))
            continue;
        if (spare > 0 && slot_word(*order) & SLOT_TAKEN) {
            spare--;
        } else {
            thread_set_add(&chosen, *order);
            count--;
        }
    }
    return chosen;
}

static bool is_callee(const struct parallel_for *loop, unsigned slot, enum role role)
{
    if (role == ROLE_LATE_LEADER)
        return !thread_set_has(&loop->planned, slot) &&
               thread_set_has(&loop->job->team->threads, slot);
    return thread_set_has(&loop->planned, slot) && slot != loop->own_slot &&
           slot != loop->host_slot;
}

bool wake_slot(struct parallel_for *loop, unsigned slot, enum role role, struct wakeups *wakeups)
{
    if (slot == NO_SLOT)
        return false;
    parallel_for_retain(loop, slot, 1);
    if (slot_call(slot, (uintptr_t)loop | role, wakeups))
        return true;
    parallel_for_release(loop, slot, 1);
    return false;
}

bool wake_leaders(struct parallel_for *loop, enum role role, struct wakeups *wakeups)
{
    const struct placement *placement = loop->distribution.placement;
    bool has_leader = false;
    for (unsigned slot = 0; slot < placement->thread_count; slot++) {
        if (is_callee(loop, slot, role) && wake_slot(loop, slot, role, wakeups)) {
            has_leader = true;
            slot = placement->cluster_starts[placement->clusters[slot] + 1] - 1U;
        }
    }
    return has_leader;
}

void wake_cluster(struct parallel_for *loop, unsigned slot, enum role role, struct wakeups *wakeups)
{
    const struct placement *placement = loop->distribution.placement;
    unsigned end = placement->cluster_starts[placement->clusters[slot] + 1], uncalled = 0;
    for (unsigned other = slot + 1; other < end; other++)
        uncalled += is_callee(loop, other, role);
    if (uncalled > 0)
        parallel_for_retain(loop, slot, uncalled);
    for (unsigned other = slot + 1; other < end; other++)
        uncalled -= is_callee(loop, other, role) && slot_call(other, (uintptr_t)loop, wakeups);
    if (uncalled > 0)
        parallel_for_release(loop, slot, uncalled);
}

bool wake_watchers(const struct thread_set *threads, unsigned count, unsigned host_slot,
                   struct wakeups *wakeups)
{
    /* Spinning threads, then sleeping ones too, then all. */
    static const uintptr_t masks[] = {SLOT_TAKEN | SLOT_AWAKE, SLOT_TAKEN, 0};
    const struct placement *placement = topology_placement();
    for (unsigned pass = 0; pass < 3; pass++) {
        unsigned found = 0, wanted = masks[pass] ? count : MOST_THREADS;
        for (unsigned place = 0; found < wanted && place < placement->thread_count; place++) {
            unsigned slot = placement->wake_order[place];
            found += slot != host_slot && thread_set_has(threads, slot) &&
                     slot_watch_if(slot, masks[pass], masks[pass] & SLOT_AWAKE, wakeups);
        }
        if (masks[pass] && found >= (pass == 0 ? count : 1))
            return true;
    }
    return false;
}
