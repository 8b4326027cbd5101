/* Locks on the system's futex, since its pthread types are not ready when zeroed. The mutex is the
 * third of Ulrich Drepper's "Futexes Are Tricky". */
#include "base/os/lock.h"

#include "base/cpu.h"

#include <os/clock.h>
#include <pthread.h>
#include <time.h>

/* From os/os_sync_wait_on_address.h, which not every set of the system's headers has. */
int os_sync_wait_on_address(void *address, uint64_t value, size_t size, uint32_t flags);
int os_sync_wait_on_address_with_timeout(void *address, uint64_t value, size_t size, uint32_t flags,
                                         os_clockid_t clock, uint64_t nanoseconds);
int os_sync_wake_by_address_any(void *address, size_t size, uint32_t flags);
int os_sync_wake_by_address_all(void *address, size_t size, uint32_t flags);

typedef _Atomic uint32_t futex;

enum { FREE, HELD, AWAITED };

/* CLOCK_MONOTONIC counts whole microseconds. */
uint64_t clock_nanoseconds(void)
{
    return clock_gettime_nsec_np(CLOCK_UPTIME_RAW);
}

static bool try_to_take(futex *word)
{
    return atomic_compare_exchange_strong(word, &(uint32_t){FREE}, HELD);
}

static void take(futex *word)
{
    if (!try_to_take(word))
        while (atomic_exchange(word, AWAITED) != FREE)
            os_sync_wait_on_address((void *)word, AWAITED, sizeof *word, 0);
}

static void give(futex *word)
{
    if (atomic_exchange(word, FREE) == AWAITED)
        os_sync_wake_by_address_any((void *)word, sizeof *word, 0);
}

void mutex_lock(struct mutex *mutex)
{
    take((futex *)mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    give((futex *)mutex);
}

void mutex_lock_spinning(struct mutex *mutex)
{
    enum { TRIES = 100 };
    for (int i = 0; i < TRIES; i++, cpu_relax())
        if (try_to_take((futex *)mutex))
            return;
    mutex_lock(mutex);
}

/* A condition counts its signals. */
bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    uint32_t seen = atomic_load((futex *)condition);
    uint64_t now = clock_nanoseconds();
    if (now >= deadline)
        return false;
    mutex_unlock(mutex);
    if (deadline == NEVER)
        os_sync_wait_on_address(condition, seen, sizeof seen, 0);
    else
        os_sync_wait_on_address_with_timeout(condition, seen, sizeof seen, 0,
                                             OS_CLOCK_MACH_ABSOLUTE_TIME, deadline - now);
    mutex_lock(mutex);
    return true;
}

void condition_signal(struct condition *condition)
{
    atomic_fetch_add((futex *)condition, 1);
    os_sync_wake_by_address_any(condition, sizeof(futex), 0);
}

void condition_broadcast(struct condition *condition)
{
    atomic_fetch_add((futex *)condition, 1);
    os_sync_wake_by_address_all(condition, sizeof(futex), 0);
}

void once_wait(struct once *once, void (*function)(void))
{
    take((futex *)&once->word);
    if (!once->is_done)
        function();
    once->is_done = true;
    give((futex *)&once->word);
}

void watch_for_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    pthread_atfork(before, in_parent, in_child);
}
