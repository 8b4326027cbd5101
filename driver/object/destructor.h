/* The callbacks that an application attaches to the end of a context or a memory object. If its own
 * release ends the object, they run in that call. If the driver's does, as when a command lets go
 * of a buffer, they run on a thread of their own: the application does not expect them then, and
 * may hold a lock that they take. */
#pragma once

#include "weft/opencl.h"

#include <stdatomic.h>
#include <stdbool.h>

enum releaser { RELEASER_DRIVER, RELEASER_APPLICATION };

/* The application's function, of the type that suits the owner. */
struct destructor_call {
    void (*context)(cl_context context, void *user_data);
    void (*memory)(cl_mem memory, void *user_data);
    void *user_data;
};

/* Newest first, which is the order that they run in. */
typedef _Atomic(struct destructor *) destructor_stack;

/* Any thread may push. Returns false when out of memory. */
bool destructor_push(destructor_stack *stack, struct destructor_call call);

/* For the thread that destroys the owner. */
void destructor_run_all(destructor_stack *stack, void *owner);

/* Follows the last release of the stack's owner. Returns true if another thread will call
 * `destroy`, and false if the caller is to. */
bool destructor_defer(destructor_stack *stack, enum releaser releaser, void (*destroy)(void *owner),
                      void *owner);
