/* The names, numbers and stacks of Linux's threads. */
#include "base/os/posix/native.h"
#include "base/os/thread.h"

#include <sys/syscall.h>
#include <unistd.h>

const enum cpu_control system_cpu_control = CPUS_BY_MASK;

bool native_create_thread(pthread_t *thread, pthread_attr_t *attributes, const char *name,
                          void *(*run)(void *), void *argument)
{
    if (pthread_create(thread, attributes, run, argument) != 0)
        return false;
    pthread_setname_np(*thread, name);
    return true;
}

int thread_identify(char name[THREAD_NAME_BYTES])
{
    pthread_getname_np(pthread_self(), name, THREAD_NAME_BYTES);
    return (int)syscall(SYS_gettid);
}

struct stack native_own_stack(void)
{
    struct stack stack = {0};
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &stack.bottom, &stack.bytes);
        pthread_attr_destroy(&attributes);
    }
    return stack;
}
