/* The two levels of calls, and the lists of missed ones. */
#include "scheduler/pool/call.h"

static bool call_now(struct parallel_for *loop, unsigned slot, enum role role,
                     struct thread_set *sleepers)
{
    uintptr_t call = (uintptr_t)loop | role | SLOT_TAKEN | SLOT_AWAKE;
    return slot_set(slot, SLOT_AWAKE, call, sleepers);
}

/* Returns the list's end. Finished loops are dropped, so that a slot that stays taken keeps few. */
static loop_link *lock_missed(unsigned slot)
{
    mutex_lock_spinning(&slots[slot].parking.mutex);
    loop_link *link = &slots[slot].missed;
    for (struct parallel_for *loop; (loop = *link);) {
        if (parallel_for_is_finished(loop)) {
            *link = loop->next_missed[slot];
            parallel_for_release(loop, slot);
        } else {
            link = &loop->next_missed[slot];
        }
    }
    return link;
}

void call_later(struct parallel_for *loop, unsigned slot)
{
    atomic_init(&loop->next_missed[slot], NULL);
    *lock_missed(slot) = loop;
    mutex_unlock(&slots[slot].parking.mutex);
}

void call_again(unsigned slot)
{
    if (!slots[slot].missed)
        return;
    struct thread_set sleepers = {0};
    lock_missed(slot);
    struct parallel_for *loop = slots[slot].missed, *next = loop ? loop->next_missed[slot] : NULL;
    if (loop && call_now(loop, slot, ROLE_MEMBER, &sleepers))
        slots[slot].missed = next;
    mutex_unlock(&slots[slot].parking.mutex);
    slots_unpark(&sleepers);
}

struct parallel_for *call_take_awaited(unsigned slot, const struct waiter *waiter,
                                       bool *has_foreign)
{
    if (!slots[slot].missed)
        return NULL;
    lock_missed(slot);
    struct parallel_for *loop = slots[slot].missed;
    bool is_awaited =
        loop && !loop->is_confined && waiter_awaits(waiter, loop->job.stream, loop->job.serial);
    if (is_awaited)
        slots[slot].missed = loop->next_missed[slot];
    mutex_unlock(&slots[slot].parking.mutex);
    *has_foreign |= loop && !is_awaited;
    return is_awaited ? loop : NULL;
}

/* Returns whether the slot is one of those that `leader` is for, and comes at once. */
static bool call(struct parallel_for *loop, unsigned slot, enum role leader, enum role role,
                 struct thread_set *sleepers)
{
    if (!thread_set_has(leader == ROLE_LEADER ? &loop->distribution.planned : &loop->late, slot) ||
        slot == loop->first_slot || slot == loop->spared_slot)
        return false;
    if (call_now(loop, slot, role, sleepers))
        return true;
    call_later(loop, slot);
    call_again(slot); /* its holder may have freed it, and found the list empty */
    return false;
}

void call_leaders(struct parallel_for *loop, enum role role, struct thread_set *sleepers)
{
    const struct placement *placement = loop->distribution.placement;
    for (unsigned slot = 0; slot < placement->thread_count; slot++)
        if (call(loop, slot, role, role, sleepers))
            slot = placement->cluster_starts[placement->clusters[slot] + 1] - 1U;
}

void call_cluster(struct parallel_for *loop, unsigned slot, enum role role)
{
    const struct placement *placement = loop->distribution.placement;
    struct thread_set sleepers = {0};
    for (unsigned end = placement->cluster_starts[placement->clusters[slot] + 1]; ++slot < end;)
        call(loop, slot, role, ROLE_MEMBER, &sleepers);
    slots_unpark(&sleepers);
}
