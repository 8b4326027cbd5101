/* A seat is one CPU's worth of the pool. Its driver thread works in it, unless it is lent to a host
 * thread that waits on that CPU. One atomic word says what the seat is doing, so that calling a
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

enum seat_state {
    SEAT_PARKED,   /* asleep, or about to be */
    SEAT_SPINNING, /* reads nothing but this word */
    SEAT_WATCHING, /* also looks at the work queue now and then */
    SEAT_RESERVED, /* a caller is writing `call` */
    SEAT_CALLED,   /* `call` is ready */
    SEAT_BUSY,
    SEAT_LENT = 8,
};

enum { NO_SEAT = MOST_THREADS };

/* An invitation to take part in a launch. */
struct call {
    struct launch *launch;   /* with a reference, which passes to the callee */
    const struct work *work; /* only to prefetch: it may be gone */
    unsigned rank;           /* of the callee in the team */
    /* The callee in turn calls those of its cluster that come before this place in the wake order.
     */
    unsigned reach;
};

struct seat {
    /* Any thread changes an idle state, by compare and swap; only the seat's thread ends CALLED and
     * BUSY. All accesses are sequentially consistent: a thread that becomes idle then reads the
     * work queue's summary, and one that adds a job then reads the states, so one sees the other.
     */
    alignas(CACHE_LINE_SPACING) atomic_uint state;
    /* Set by those that count on the watcher, and cleared by it when its time is up; relaxed. */
    atomic_bool is_needed;
    struct call call; /* written while RESERVED, read while CALLED */
    struct parking parking;
};

extern struct seat seats[MOST_THREADS];

/* The seat that the calling thread works in, as its own thread or as a host, or NO_SEAT. Work may
 * call the application, and if that blocks in the driver, the thread loses its seat. */
unsigned seat_held(void);
bool seat_is_held_by_host(void);
bool seat_hold(unsigned seat, bool is_host); /* returns false when out of memory */

/* The seats whose threads must be unparked. That is a system call, so it waits until no lock is
 * held. Only `count` needs a first value. */
struct alarms {
    unsigned count;
    uint16_t seats[MOST_THREADS];
};

void alarms_ring(const struct alarms *alarms);

static inline unsigned seat_state(unsigned seat)
{
    return atomic_load(&seats[seat].state);
}

static inline bool seat_change(unsigned seat, unsigned from, unsigned to)
{
    return atomic_compare_exchange_strong(&seats[seat].state, &from, to);
}

/* Idle, and not lent. */
static inline bool seat_is_free(unsigned state)
{
    return state <= SEAT_WATCHING;
}

/* Each of these returns false, and does nothing, if the seat is not free. */
bool seat_reserve(unsigned seat, struct alarms *alarms); /* seat_call must follow */
bool seat_watch(unsigned seat, struct alarms *alarms);
bool seat_occupy(unsigned seat); /* by its own thread */
bool seat_lend(unsigned seat);

void seat_call(unsigned seat, struct call call);
void seat_rest(unsigned seat); /* by its own thread, when busy */
void seat_return(unsigned seat);

/* Tells a spinning thread to park. */
void seat_dismiss(unsigned seat);
