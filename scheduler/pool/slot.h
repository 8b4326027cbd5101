/* A slot is one CPU's worth of the pool. Its driver thread works in it, unless it is lent to a host
 * thread that waits on that CPU. One atomic word holds three flags and the slot's call, so calling
 * a thread is one compare and swap. */
#pragma once

#include "base/cpu.h"
#include "base/parking.h"
#include "topology/thread_set.h"

#include <stdalign.h>

enum {
    SLOT_AWAKE = 1,    /* its thread does not park; whoever else sets this unparks it */
    SLOT_WATCHING = 2, /* it looks at the work queue while it is free; only with AWAKE */
    SLOT_TAKEN = 4,    /* somebody works in it, or is called to; without this it is free */
    SLOT_FLAGS = 7,
};

enum { NO_SLOT = MOST_THREADS };

typedef struct parallel_for *_Atomic loop_link;

struct slot {
    /* Any thread changes a free slot, and only its holder frees it; sequentially consistent. */
    alignas(CACHE_LINE_SPACING) _Atomic uintptr_t word;
    /* The loops that could not call it, oldest first. Written under the parking's mutex. */
    loop_link missed;
    struct parking parking;
};

extern struct slot slots[MOST_THREADS];

static inline uintptr_t slot_word(unsigned slot)
{
    return atomic_load(&slots[slot].word);
}

static inline bool slot_change(unsigned slot, uintptr_t from, uintptr_t to)
{
    return atomic_compare_exchange_strong(&slots[slot].word, &from, to);
}

/* Adds `bits` to the word if the slot is free. `old` is a guess at the word: reading it first would
 * move its line twice. A thread that this wakes is added to `sleepers`, for slots_unpark once no
 * lock is held. */
bool slot_set(unsigned slot, uintptr_t old, uintptr_t bits, struct thread_set *sleepers);
void slots_unpark(const struct thread_set *sleepers);
