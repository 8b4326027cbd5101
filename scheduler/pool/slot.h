/* A slot is one CPU's worth of the pool. Its driver thread works in it, unless it is lent to a host
 * thread that waits on that CPU. One atomic word says what the slot is doing, so that calling a
 * thread takes no lock and touches one cache line.
 *
 *     PARKED <--> SPINNING <--> WATCHING      idle, and may be LENT besides
 *        \           |            /
 *         RESERVED -> CALLED -> BUSY -> SPINNING
 */
#pragma once

#include "base/cpu.h"
#include "base/parking.h"
#include "base/settings.h"

#include <stdalign.h>
#include <stdatomic.h>

enum slot_state {
    SLOT_PARKED,   /* asleep, or about to be */
    SLOT_SPINNING, /* reads nothing but this word */
    SLOT_WATCHING, /* also looks at the work queue now and then */
    SLOT_RESERVED, /* a caller is writing `call` */
    SLOT_CALLED,   /* `call` is ready */
    SLOT_BUSY,
    SLOT_LENT = 8,
};

enum { NO_SLOT = MOST_THREADS };

/* An invitation to take part in a parallel loop. */
struct call {
    struct parallel_for *loop; /* with a reference, which passes to the callee */
    const struct work *work;   /* only to prefetch: it may be gone */
    unsigned rank;             /* of the callee in the team */
    /* The callee itself calls those of its cluster that come before this place in the wake order.
     */
    unsigned reach;
};

struct slot {
    /* Any thread changes an idle state, by compare and swap; only the slot's thread ends CALLED and
     * BUSY. All accesses are sequentially consistent: a thread that becomes idle then reads the
     * work queue's summary, and one that adds a job then reads the states, so one sees the other.
     */
    alignas(CACHE_LINE_SPACING) atomic_uint state;
    /* Set by those that count on the watcher, and cleared by it when its time is up; relaxed. */
    atomic_bool is_needed;
    struct call call; /* written while RESERVED, read while CALLED */
    struct parking parking;
};

extern struct slot slots[MOST_THREADS];

/* The slot that the calling thread works in, as its own thread or as a host, or NO_SLOT. Work may
 * call the application, and if that blocks in the driver, the thread loses its slot. */
unsigned slot_held(void);
bool slot_is_held_by_host(void);
bool slot_hold(unsigned slot, bool is_host); /* returns false when out of memory */

/* The slots whose threads must be unparked. That is a system call, so it waits until no lock is
 * held. Only `count` needs a first value. */
struct wakeups {
    unsigned count;
    uint16_t slots[MOST_THREADS];
};

void wakeups_send(const struct wakeups *wakeups);

static inline unsigned slot_state(unsigned slot)
{
    return atomic_load(&slots[slot].state);
}

static inline bool slot_change(unsigned slot, unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong(&slots[slot].state, &from, to);
}

/* Idle, and not lent. */
static inline bool slot_is_free(unsigned state)
{
    return state <= SLOT_WATCHING;
}

/* The next four return false, and do nothing, if the slot is not free. */
bool slot_reserve(unsigned slot, struct wakeups *wakeups); /* slot_call must follow */
bool slot_watch(unsigned slot, struct wakeups *wakeups);
bool slot_occupy(unsigned slot); /* by its own thread */
bool slot_lend(unsigned slot);

void slot_call(unsigned slot, struct call call);
void slot_rest(unsigned slot); /* by its own thread, when busy */
void slot_return(unsigned slot);

/* Tells a spinning thread to park. */
void slot_dismiss(unsigned slot);
