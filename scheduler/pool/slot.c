/* The moves of a slot's state. */
#include "scheduler/pool/slot.h"

#include "base/os/thread.h"

struct slot slots[MOST_THREADS];

THREAD_VARIABLE(held_slot, NULL) /* 2 * (slot + 1) + is_host */

unsigned slot_held(void)
{
    uintptr_t word = (uintptr_t)thread_get(&held_slot);
    return word ? (unsigned)word / 2 - 1 : NO_SLOT;
}

bool slot_is_held_by_host(void)
{
    return (uintptr_t)thread_get(&held_slot) % 2;
}

bool slot_hold(unsigned slot, bool is_host)
{
    uintptr_t word = slot == NO_SLOT ? 0 : 2 * (slot + 1) + is_host;
    return thread_set(&held_slot, (void *)word);
}

void wakeups_send(const struct wakeups *wakeups)
{
    for (unsigned i = 0; i < wakeups->count; i++)
        unpark(&slots[wakeups->slots[i]].parking);
}

/* Gives a free slot the state `(state & kept) | added`. */
static bool take_free(unsigned slot, unsigned kept, unsigned added, struct wakeups *wakeups)
{
    unsigned state = slot_state(slot);
    do {
        if (!slot_is_free(state))
            return false;
    } while (!atomic_compare_exchange_weak(&slots[slot].state, &state, (state & kept) | added));
    if (!wakeups || state != SLOT_PARKED)
        return true;
    if (wakeups->count < MOST_THREADS)
        wakeups->slots[wakeups->count++] = (uint16_t)slot;
    else
        unpark(&slots[slot].parking);
    return true;
}

bool slot_reserve(unsigned slot, struct wakeups *wakeups)
{
    return take_free(slot, 0, SLOT_RESERVED, wakeups);
}

bool slot_watch(unsigned slot, struct wakeups *wakeups)
{
    /* Mostly there is nothing to write, and the line stays in both caches. */
    if (slot_state(slot) != SLOT_WATCHING)
        return take_free(slot, 0, SLOT_WATCHING, wakeups);
    if (!atomic_load_explicit(&slots[slot].is_needed, memory_order_relaxed))
        atomic_store_explicit(&slots[slot].is_needed, true, memory_order_relaxed);
    return true;
}

bool slot_occupy(unsigned slot)
{
    return take_free(slot, 0, SLOT_BUSY, NULL);
}

bool slot_lend(unsigned slot)
{
    return take_free(slot, ~0U, SLOT_LENT, NULL);
}

void slot_call(unsigned slot, struct call call)
{
    slots[slot].call = call;
    atomic_store(&slots[slot].state, SLOT_CALLED);
}

void slot_rest(unsigned slot)
{
    atomic_store(&slots[slot].state, SLOT_SPINNING);
}

void slot_return(unsigned slot)
{
    atomic_fetch_and(&slots[slot].state, ~(unsigned)SLOT_LENT);
}

void slot_dismiss(unsigned slot)
{
    unsigned state = slot_state(slot);
    if (state == SLOT_SPINNING || state == SLOT_WATCHING)
        slot_change(slot, state, SLOT_PARKED);
}
