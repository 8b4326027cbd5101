/* The callbacks that an application attaches to the end of a context or a memory object. */
#pragma once

#include "weft/opencl.h"

#include <stdatomic.h>
#include <stdbool.h>

struct destructor {
    struct destructor *next;
    union {
        void (*context)(cl_context context, void *user_data);
        void (*memory)(cl_mem memory, void *user_data);
    } call;
    void *user_data;
};

/* Newest first, which is the order that they run in. */
typedef _Atomic(struct destructor *) destructor_stack;

/* Any thread may push. Returns false when out of memory. */
bool destructor_push(destructor_stack *stack, struct destructor destructor);

/* For the one thread that destroys the owner. Returns false when none is left. */
bool destructor_pop(destructor_stack *stack, struct destructor *destructor);
