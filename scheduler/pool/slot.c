/* The moves of a slot's word. */
#include "scheduler/pool/slot.h"

#include "base/os/thread.h"

struct slot slots[MOST_THREADS];

THREAD_VARIABLE(own_hold, NULL) /* 4 * (slot + 1) + kind */

struct hold slot_held(void)
{
    unsigned word = (unsigned)(uintptr_t)thread_get(&own_hold);
    return (struct hold){word ? word / 4 - 1 : NO_SLOT, word % 4};
}

bool slot_hold(struct hold hold)
{
    return thread_set(&own_hold, (void *)(uintptr_t)(4 * (hold.slot + 1) + hold.kind));
}

void wakeups_send(const struct wakeups *wakeups)
{
    for (unsigned word = 0; wakeups->has_sleepers && word < THREAD_SET_WORDS; word++)
        for (uint64_t bits = wakeups->sleepers.words[word]; bits; bits &= bits - 1)
            unpark(&slots[64 * word + (unsigned)__builtin_ctzll(bits)].parking);
}

/* A compare and swap that wakes the slot's thread if the new word needs it. */
static bool replace(unsigned slot, uintptr_t *old, uintptr_t new, struct wakeups *wakeups)
{
    if ((new & (SLOT_WATCHING | SLOT_TAKEN)) == SLOT_WATCHING)
        new |= SLOT_AWAKE;
    if (!atomic_compare_exchange_strong(&slots[slot].word, old, new))
        return false;
    if (new & ~*old & SLOT_AWAKE) {
        thread_set_add(&wakeups->sleepers, slot);
        wakeups->has_sleepers = true;
    }
    return true;
}

bool slot_call(unsigned slot, uintptr_t call, struct wakeups *wakeups)
{
    uintptr_t old = SLOT_AWAKE; /* a guess: reading it first would move the line twice */
    call |= SLOT_TAKEN | SLOT_AWAKE;
    while (!replace(slot, &old, old | (old & SLOT_TAKEN ? SLOT_WATCHING : call), wakeups))
        continue;
    wakeups->took_watcher |= (old & (SLOT_WATCHING | SLOT_TAKEN)) == SLOT_WATCHING;
    wakeups->has_missed |= (old & SLOT_TAKEN) != 0;
    return !(old & SLOT_TAKEN);
}

bool slot_watch_if(unsigned slot, uintptr_t mask, uintptr_t flags, struct wakeups *wakeups)
{
    for (uintptr_t old = slot_word(slot); (old & mask) == flags;)
        if (old & SLOT_WATCHING || replace(slot, &old, old | SLOT_WATCHING, wakeups))
            return true;
    return false;
}

void slot_free(unsigned slot, struct wakeups *wakeups)
{
    uintptr_t old = slot_word(slot);
    while (!replace(slot, &old, old & ~(uintptr_t)SLOT_TAKEN, wakeups))
        continue;
}
