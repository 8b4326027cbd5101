/* A thread that blocks until another releases it. It lives on that thread's stack. */
#pragma once

#include "base/parking.h"

#include <stdatomic.h>

enum waiter_state { WAITER_AWAKE, WAITER_PARKED, WAITER_RELEASED };

struct waiter {
    /* The jobs that it waits for: those of `stream` with a serial from `first` to `last`. */
    const void *stream;
    uint64_t first, last;

    /* The owner moves it from awake to parked, and the one releaser from either to released. */
    _Atomic enum waiter_state state;
    struct parking parking;
    struct waiter *next; /* for the list in which the releaser finds it */
};

static inline void waiter_init(struct waiter *waiter, const void *stream, uint64_t first,
                               uint64_t last)
{
    waiter->stream = stream;
    waiter->first = first;
    waiter->last = last;
    atomic_init(&waiter->state, WAITER_AWAKE);
}

static inline bool waiter_awaits(const struct waiter *waiter, const void *stream, uint64_t serial)
{
    return stream == waiter->stream && waiter->first <= serial && serial <= waiter->last;
}

static inline bool waiter_is_released(const struct waiter *waiter)
{
    return atomic_load_explicit(&waiter->state, memory_order_acquire) == WAITER_RELEASED;
}

/* Sleeps until the release. */
static inline void waiter_park(struct waiter *waiter)
{
    if (waiter_is_released(waiter))
        return;
    waiter->parking = (struct parking){0};
    enum waiter_state awake = WAITER_AWAKE;
    if (atomic_compare_exchange_strong(&waiter->state, &awake, WAITER_PARKED))
        park(&waiter->parking, NEVER);
}

/* The waiter may be gone when this returns. */
static inline void waiter_release(struct waiter *waiter)
{
    if (atomic_exchange(&waiter->state, WAITER_RELEASED) == WAITER_PARKED)
        unpark(&waiter->parking);
}
