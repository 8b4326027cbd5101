/* Threads that live in somebody else's process. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts a detached thread with an 8 MiB stack, whatever the host's default. It blocks all signals
 * but those of its own faults, so that the host's handlers run on the host's threads. `name` has at
 * most 15 characters. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* The bytes left on the calling thread's stack; 0 on another stack, such as a coroutine's. */
size_t thread_stack_room(void);

/* A pointer of which each thread has its own, at first NULL. A library that is loaded late cannot
 * use _Thread_local: static TLS may be used up, and glibc aborts if it cannot allocate dynamic TLS.
 */
struct thread_variable {
    pthread_key_t key;
    bool exists;
};

/* Defines one. `finish`, unless NULL, gets the value of each thread that ends with one. */
#define THREAD_VARIABLE(name, finish)                                                              \
    static struct thread_variable name;                                                            \
    __attribute__((constructor)) static void create_##name(void)                                   \
    {                                                                                              \
        name.exists = pthread_key_create(&name.key, finish) == 0;                                  \
    }

static inline void *thread_get(const struct thread_variable *variable)
{
    return variable->exists ? pthread_getspecific(variable->key) : NULL;
}

/* Only a thread's first call for a variable can fail. */
static inline bool thread_set(const struct thread_variable *variable, const void *value)
{
    return variable->exists && pthread_setspecific(variable->key, value) == 0;
}
