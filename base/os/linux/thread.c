/* POSIX threads, with Linux's names and affinity masks. */
#include "base/os/thread.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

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
                       pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    if (!has_started)
        return 0;
    pthread_setname_np(thread, name);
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

int thread_identify(char name[THREAD_NAME_BYTES])
{
    pthread_getname_np(pthread_self(), name, THREAD_NAME_BYTES);
    return (int)syscall(SYS_gettid);
}

bool thread_allow_cancelling(bool is_allowed)
{
    int state;
    pthread_setcancelstate(is_allowed ? PTHREAD_CANCEL_ENABLE : PTHREAD_CANCEL_DISABLE, &state);
    return state == PTHREAD_CANCEL_ENABLE;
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

struct cpu_mask process_cpus(void)
{
    struct cpu_mask all = {{1}}, one;
    sched_getaffinity(0, sizeof all, (cpu_set_t *)&all);
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return all;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (!sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof one,
                               (cpu_set_t *)&one))
            for (size_t i = 0; i < MOST_CPUS / 64; i++)
                all.words[i] |= one.words[i];
    closedir(threads);
    return all;
}

bool thread_set_cpus(thread_handle thread, const struct cpu_mask *mask)
{
    return pthread_setaffinity_np((pthread_t)thread, sizeof *mask, (const cpu_set_t *)mask) == 0;
}

unsigned thread_current_cpu(void)
{
    return (unsigned)sched_getcpu();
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
