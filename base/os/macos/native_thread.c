/* The names, numbers and stacks of macOS's threads, and their quality of service. */
#include "base/os/posix/native.h"
#include "base/os/thread.h"

#include <stdlib.h>
#include <string.h>

const enum cpu_control system_cpu_control = CPUS_BY_QUALITY;

struct start {
    void *(*run)(void *);
    void *argument;
    char name[THREAD_NAME_BYTES];
};

/* A thread can name only itself. */
static void *name_and_run(void *given)
{
    struct start start = *(struct start *)given;
    free(given);
    pthread_setname_np(start.name);
    return start.run(start.argument);
}

/* The system prefers performance cores for the user-interactive class. */
bool native_create_thread(pthread_t *thread, pthread_attr_t *attributes, const char *name,
                          void *(*run)(void *), void *argument)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){run, argument, ""};
    strlcpy(start->name, name, sizeof start->name);
    pthread_attr_set_qos_class_np(attributes, QOS_CLASS_USER_INTERACTIVE, 0);
    if (pthread_create(thread, attributes, name_and_run, start) == 0)
        return true;
    free(start);
    return false;
}

int thread_identify(char name[THREAD_NAME_BYTES])
{
    pthread_getname_np(pthread_self(), name, THREAD_NAME_BYTES);
    return (int)pthread_mach_thread_np(pthread_self());
}

struct stack native_own_stack(void)
{
    size_t bytes = pthread_get_stacksize_np(pthread_self());
    return (struct stack){(char *)pthread_get_stackaddr_np(pthread_self()) - bytes, bytes};
}
