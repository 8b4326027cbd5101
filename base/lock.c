/* Parking, on a mutex and a condition variable. */
#include "base/lock.h"

#include "base/clock.h"

void park(struct parking *parking)
{
    /* A cancelled thread would leave its waker pointing into a dead stack. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&parking->mutex);
    while (!parking->has_permit)
        pthread_cond_wait(&parking->condition, &parking->mutex);
    parking->has_permit = false;
    pthread_mutex_unlock(&parking->mutex);
    pthread_setcancelstate(cancel_state, NULL);
}

bool park_until(struct parking *parking, uint64_t deadline)
{
    struct timespec limit = {(time_t)(deadline / NANOSECONDS_PER_SECOND),
                             (long)(deadline % NANOSECONDS_PER_SECOND)};
    int error = 0;
    pthread_mutex_lock(&parking->mutex);
    while (!parking->has_permit && !error)
        error =
            pthread_cond_clockwait(&parking->condition, &parking->mutex, CLOCK_MONOTONIC, &limit);
    bool had_permit = parking->has_permit;
    parking->has_permit = false;
    pthread_mutex_unlock(&parking->mutex);
    return had_permit;
}

void unpark(struct parking *parking)
{
    pthread_mutex_lock(&parking->mutex);
    parking->has_permit = true;
    pthread_cond_signal(&parking->condition);
    pthread_mutex_unlock(&parking->mutex);
}
