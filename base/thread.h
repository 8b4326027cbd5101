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
