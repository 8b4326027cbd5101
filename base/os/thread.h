/* Threads that live in somebody else's process, and the CPUs that they run on. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uintptr_t thread_handle; /* 0 for none */

enum { THREAD_NAME_BYTES = 16 };

/* Starts a detached thread with an 8 MiB stack, whatever the host's default. It blocks all signals
 * but those of its own faults, so that the host's handlers run on the host's threads. */
thread_handle thread_start(const char *name, void *(*run)(void *), void *argument);

thread_handle thread_self(void);
void thread_yield(void);

/* Gives the calling thread's name, and returns its number, as debuggers show them. */
int thread_identify(char name[THREAD_NAME_BYTES]);

/* Says whether the host may cancel the calling thread, and returns whether it might before. */
bool thread_allow_cancelling(bool is_allowed);

/* The bytes left on the calling thread's stack; 0 on another stack, such as a coroutine's. */
size_t thread_stack_room(void);

/* How far a system lets a thread choose where it runs. */
enum cpu_control {
    CPUS_BY_MASK,    /* Linux: any set of CPUs */
    CPUS_BY_GROUP,   /* Windows: any set within one processor group */
    CPUS_BY_QUALITY, /* macOS: thread_start asks for the fast cores, and nothing more can be said */
    CPUS_UNCONTROLLED,
};

extern const enum cpu_control system_cpu_control;

enum { MOST_CPUS = 8192 };

/* A bit for each of the system's CPU numbers. Each word is a processor group, where there are such:
 * the numbers are hwloc's, and leave a gap after a group of fewer than 64. */
struct cpu_mask {
    uint64_t words[MOST_CPUS / 64];
};

/* The union of all threads' masks: an OpenMP runtime may have pinned the caller to one CPU. */
struct cpu_mask process_cpus(void);

/* A mask that reaches into several processor groups counts only within the thread's present one. */
bool thread_set_cpus(thread_handle thread, const struct cpu_mask *mask);
unsigned thread_current_cpu(void); /* MOST_CPUS or more if it is unknown */

/* A pointer of which each thread has its own, at first NULL. A library that is loaded late cannot
 * use _Thread_local: static TLS may be used up, and glibc aborts if it cannot allocate dynamic TLS.
 */
struct thread_variable {
    uintptr_t key; /* plus 1, or 0 if the system had none left */
};

struct thread_variable thread_variable_create(void (*finish)(void *value));

/* Defines one. `finish`, unless NULL, gets the value of each thread that ends with one. */
#define THREAD_VARIABLE(name, finish)                                                              \
    static struct thread_variable name;                                                            \
    __attribute__((constructor)) static void create_##name(void)                                   \
    {                                                                                              \
        name = thread_variable_create(finish);                                                     \
    }

void *thread_get(const struct thread_variable *variable);
bool thread_set(const struct thread_variable *variable, const void *value); /* its first may fail */
