/* A place for one thread to sleep. It is ready when zeroed. */
#pragma once

#include "base/os/lock.h"

struct parking {
    struct mutex mutex;
    struct condition condition;
    bool has_permit; /* under `mutex`: set by unpark, cleared by park */
};

/* Sleeps until unpark has been called, be it before or after this call; false at the deadline. */
static inline bool park(struct parking *parking, uint64_t deadline)
{
    mutex_lock(&parking->mutex);
    while (!parking->has_permit && condition_wait(&parking->condition, &parking->mutex, deadline))
        continue;
    bool had_permit = parking->has_permit;
    parking->has_permit = false;
    mutex_unlock(&parking->mutex);
    return had_permit;
}

/* The parked thread may free `parking` as soon as it wakes. */
static inline void unpark(struct parking *parking)
{
    mutex_lock(&parking->mutex);
    parking->has_permit = true;
    condition_signal(&parking->condition);
    mutex_unlock(&parking->mutex);
}
