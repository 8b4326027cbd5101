/* A system on which the pool's unchanged code runs under another program's control, on a machine
 * that hwloc makes up. Its threads are fibers of one real thread, and it reports each access to
 * memory. The model checker and the simulator decide which fiber runs, and supply the clock, the
 * locks and the heap. */
#pragma once

#include "topology/topology.h"

#include <setjmp.h>

enum { FIBER_STACK_BYTES = 64 << 10, FIBER_VARIABLES = 2 };

/* All of a thread's own state lies between `lowest` and the end of this. */
struct fiber {
    char stack[FIBER_STACK_BYTES];
    char *lowest;
    jmp_buf context;
    void *(*run)(void *argument);
    void *argument;
    const void *variables[FIBER_VARIABLES];
    unsigned slot; /* of the CPU that it is on */
    bool has_ended;
};

extern struct fiber *fiber_running; /* NULL outside them */

/* Makes the machine, from hwloc's synthetic description. Returns false if that is not valid. */
bool virtual_machine_create(const char *description, const struct affinity_setting *affinity);

void fiber_init(struct fiber *fiber, void *(*run)(void *), void *argument);

/* The first runs the fiber until it calls the second, or ends. */
void fiber_resume(struct fiber *fiber);
void fiber_suspend(void);

enum access { ACCESS_READ = 0, ACCESS_WRITE = 1, ACCESS_ATOMIC = 2, ACCESS_ORDERED = 4 };

/* The controlling program defines these, with thread_start, thread_yield and base/os/lock.h's
 * mutexes, conditions and clock. The first is called before each access outside the fiber's stack.
 * ACCESS_ORDERED marks read-modify-writes and sequentially consistent stores. */
void virtual_access(const volatile void *address, size_t size, unsigned access, const void *code);
void virtual_prefetch(const void *address);
void *virtual_malloc(size_t size);
void virtual_free(void *block);
