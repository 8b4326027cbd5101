/* Waiting for what another thread is to do, without calling Weft and without timing it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 200, MOST_POLLS = 75000 };

/* Returns false if the counter does not reach `least` in 15 seconds or more. */
static inline bool await_count(const atomic_uint *counter, unsigned least)
{
    for (unsigned i = 0; i < MOST_POLLS && atomic_load(counter) < least; i++)
        usleep(POLL_MICROSECONDS);
    return atomic_load(counter) >= least;
}

/* Returns true once `count` threads are in this function at the same time. */
static inline bool meet(atomic_uint *arrivals, unsigned count)
{
    atomic_fetch_add(arrivals, 1);
    return await_count(arrivals, count);
}
