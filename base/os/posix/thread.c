/* POSIX threads. */
#include "base/os/thread.h"

#include "base/os/posix/native.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum { STACK_BYTES = 8 << 20 };

thread_handle thread_start(const char *name, void *(*run)(void *), void *argument)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return 0;
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &previous); /* the new thread inherits it */
    bool has_started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                       native_create_thread(&thread, &attributes, name, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (!has_started)
        return 0;
    pthread_detach(thread);
    return (thread_handle)thread;
}

thread_handle thread_self(void)
{
    return (thread_handle)pthread_self();
}

void thread_yield(void)
{
    sched_yield();
}

bool thread_allow_cancelling(bool is_allowed)
{
    int state;
    pthread_setcancelstate(is_allowed ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE, &state);
    return state == PTHREAD_CANCEL_ENABLE;
}

THREAD_VARIABLE(own_stack, free)

static const struct stack *measure_stack(void)
{
    struct stack *stack = calloc(1, sizeof *stack);
    if (!stack || !thread_set(&own_stack, stack)) {
        free(stack);
        return NULL;
    }
    *stack = native_own_stack();
    return stack;
}

size_t thread_stack_room(void)
{
    const struct stack *stack = thread_get(&own_stack);
    stack = stack ? stack : measure_stack();
    if (!stack)
        return 0;
    size_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack->bottom;
    return room < stack->bytes ? room : 0;
}

struct thread_variable thread_variable_create(void (*finish)(void *value))
{
    pthread_key_t key;
    return (struct thread_variable){pthread_key_create(&key, finish) == 0 ? key + 1 : 0};
}

void *thread_get(const struct thread_variable *variable)
{
    return variable->key ? pthread_getspecific((pthread_key_t)variable->key - 1) : NULL;
}

bool thread_set(const struct thread_variable *variable, const void *value)
{
    return variable->key && pthread_setspecific((pthread_key_t)variable->key - 1, value) == 0;
}
