/* Starting threads and measuring stacks on Linux. */
#include "base/thread.h"

#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

enum { STACK_BYTES = 8 << 20 };

static bool configure(pthread_attr_t *attributes)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    return pthread_attr_setsigmask_np(attributes, &blocked) == 0 &&
           pthread_attr_setstacksize(attributes, STACK_BYTES) == 0;
}

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool has_started =
        configure(&attributes) && pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started) {
        pthread_setname_np(*thread, name);
        pthread_detach(*thread);
    }
    return has_started;
}

struct stack {
    void *bottom;
    size_t bytes;
};

THREAD_VARIABLE(own_stack, free)

static const struct stack *measure_stack(void)
{
    struct stack *stack = calloc(1, sizeof *stack);
    if (!stack || !thread_set(&own_stack, stack)) {
        free(stack);
        return NULL;
    }
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack->bottom, &stack->bytes);
        pthread_attr_destroy(&attributes);
    }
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
