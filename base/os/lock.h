/* Locks. Each is ready when zeroed and needs no finishing. Its words are the system's to use. */
#pragma once

#include "base/os/clock.h"

#include <stdatomic.h>
#include <stdbool.h>

struct mutex {
    uint64_t words[6];
};

void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);

/* Spins before it sleeps, for sections of some tens of nanoseconds: waking a thread costs a hundred
 * times as much. */
void mutex_lock_spinning(struct mutex *mutex);

static inline void mutex_leave(struct mutex *const *held)
{
    mutex_unlock(*held);
}

/* Each locks a mutex until the block around it ends. */
#define HOLD(which) HOLD_BY(mutex_lock, which)
#define HOLD_SPINNING(which) HOLD_BY(mutex_lock_spinning, which)
#define HOLD_BY(lock, which)                                                                       \
    __attribute__((cleanup(mutex_leave))) struct mutex *const held = which;                        \
    lock(held)

struct condition {
    uint64_t words[7];
};

/* Waiting and signalling need the mutex. A wait may end for no reason, and gives false at the
 * deadline. */
bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline);
void condition_signal(struct condition *condition);
void condition_broadcast(struct condition *condition);

struct once {
    atomic_bool is_done;
    uintptr_t word;
};

void once_wait(struct once *once, void (*function)(void));

/* Returns when the first call's `function` has. */
static inline void run_once(struct once *once, void (*function)(void))
{
    if (!atomic_load_explicit(&once->is_done, memory_order_acquire))
        once_wait(once, function);
}

/* Any of the three handlers may be NULL. A system without fork never calls them. */
void watch_for_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Holds a mutex through each fork, so that the child finds what it guards whole. The child runs the
 * statement `in_child` under it. A file may have one of these. */
#define HOLD_THROUGH_FORK(which, in_child)                                                         \
    static void before_fork(void)                                                                  \
    {                                                                                              \
        mutex_lock(which);                                                                         \
    }                                                                                              \
    static void after_fork(void)                                                                   \
    {                                                                                              \
        mutex_unlock(which);                                                                       \
    }                                                                                              \
    static void after_fork_in_child(void)                                                          \
    {                                                                                              \
        in_child;                                                                                  \
        mutex_unlock(which);                                                                       \
    }                                                                                              \
    __attribute__((constructor)) static void prepare_for_fork(void)                                \
    {                                                                                              \
        watch_for_fork(before_fork, after_fork, after_fork_in_child);                              \
    }
