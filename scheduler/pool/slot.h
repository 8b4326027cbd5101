/* A slot is one CPU's worth of the pool. Its driver thread works in it, unless it is lent to a host
 * thread that waits on that CPU. One atomic word holds three flags and the slot's call, so calling
 * a thread is one compare and swap. */
#pragma once

#include "base/cpu.h"
#include "base/parking.h"
#include "topology/thread_set.h"

#include <stdalign.h>
#include <stdatomic.h>

enum {
    SLOT_AWAKE = 1,    /* its thread does not park; whoever else sets this unparks it */
    SLOT_WATCHING = 2, /* it must look at the work queue while it is free, so it is AWAKE then */
    SLOT_TAKEN = 4,    /* somebody works in it, or is called to; without this it is free */
    SLOT_FLAGS = 7,
};

enum { NO_SLOT = MOST_THREADS };

struct slot {
    /* Any thread takes a free slot or sets WATCHING, and only its holder frees it. WATCHING is
     * cleared under the work queue's lock. Every change is a sequentially consistent
     * read-modify-write. */
    alignas(CACHE_LINE_SPACING) _Atomic uintptr_t word;
    struct parking parking;
};

extern struct slot slots[MOST_THREADS];

/* How the calling thread stands to a slot. Work may call the application, and if that blocks in the
 * driver, the thread loses its slot. */
struct hold {
    unsigned slot; /* or NO_SLOT */
    enum { HOLD_HOST, HOLD_RESTING, HOLD_WORKING } kind;
};

struct hold slot_held(void);
bool slot_hold(struct hold hold); /* returns false when out of memory */

/* What changes of slots leave to be done once no lock is held. It starts as zeros. */
struct wakeups {
    struct thread_set sleepers;
    bool has_sleepers;
    bool took_watcher; /* a call did, and the work queue may need another */
    bool has_missed;   /* a call found its slot taken */
};

void wakeups_send(const struct wakeups *wakeups);

static inline uintptr_t slot_word(unsigned slot)
{
    return atomic_load(&slots[slot].word);
}

static inline bool slot_change(unsigned slot, uintptr_t from, uintptr_t to)
{
    return atomic_compare_exchange_strong(&slots[slot].word, &from, to);
}

static inline void slot_clear(unsigned slot, uintptr_t bits)
{
    atomic_fetch_and(&slots[slot].word, ~bits);
}

/* Takes the slot for `call`, which has none of the flags' bits. If it is taken already, this sets
 * WATCHING, so that it looks for the job when it is free, and returns false. */
bool slot_call(unsigned slot, uintptr_t call, struct wakeups *wakeups);

/* Sets WATCHING if the slot's flags, of those in `mask`, are `flags`. Returns whether they are. */
bool slot_watch_if(unsigned slot, uintptr_t mask, uintptr_t flags, struct wakeups *wakeups);

/* For a holder that is not the slot's thread. */
void slot_free(unsigned slot, struct wakeups *wakeups);
