/* Threads without names, whose stacks cannot be found. */
#include "base/os/posix/native.h"
#include "base/os/thread.h"

#include <stdatomic.h>

const enum cpu_control system_cpu_control = CPUS_UNCONTROLLED;

bool native_create_thread(pthread_t *thread, pthread_attr_t *attributes, const char *name,
                          void *(*run)(void *), void *argument)
{
    (void)name;
    return pthread_create(thread, attributes, run, argument) == 0;
}

int thread_identify(char name[THREAD_NAME_BYTES])
{
    static atomic_int count;
    *name = '\0';
    return ++count;
}

struct stack native_own_stack(void)
{
    return (struct stack){0};
}
