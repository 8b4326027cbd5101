/* Locks and the clock, on POSIX threads. The static initializers must be all zeros, as in glibc,
 * musl and FreeBSD. */
#include "base/os/lock.h"

#include "base/cpu.h"

#include <pthread.h>
#include <time.h>

struct monotonic_condition {
    pthread_cond_t condition;
    bool has_clock;
};

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(struct mutex) &&
                   sizeof(struct monotonic_condition) <= sizeof(struct condition),
               "the words suffice");

uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

void mutex_lock(struct mutex *mutex)
{
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void mutex_lock_spinning(struct mutex *mutex)
{
    enum { TRIES = 100 };
    for (int i = 0; i < TRIES; i++, cpu_relax())
        if (pthread_mutex_trylock((pthread_mutex_t *)mutex) == 0)
            return;
    mutex_lock(mutex);
}

bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    struct monotonic_condition *own = (struct monotonic_condition *)condition;
    pthread_condattr_t attributes;
    if (!own->has_clock && pthread_condattr_init(&attributes) == 0) {
        pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
        own->has_clock = pthread_cond_init(&own->condition, &attributes) == 0;
    }
    struct timespec limit = {(time_t)(deadline / NANOSECONDS_PER_SECOND),
                             (long)(deadline % NANOSECONDS_PER_SECOND)};
    /* A cancelled thread would leave its waker pointing into a dead stack. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int error = deadline == NEVER
                    ? pthread_cond_wait(&own->condition, (pthread_mutex_t *)mutex)
                    : pthread_cond_timedwait(&own->condition, (pthread_mutex_t *)mutex, &limit);
    pthread_setcancelstate(cancel_state, NULL);
    return !error;
}

void condition_signal(struct condition *condition)
{
    pthread_cond_signal((pthread_cond_t *)condition);
}

void condition_broadcast(struct condition *condition)
{
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

void once_wait(struct once *once, void (*function)(void))
{
    pthread_once((pthread_once_t *)&once->word, function);
    atomic_store_explicit(&once->is_done, true, memory_order_release);
}

void watch_for_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}
