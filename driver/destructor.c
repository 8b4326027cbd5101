/* A stack of destructor callbacks. Nothing is popped while pushes can happen, so it has no lock. */
#include "driver/destructor.h"

#include <stdlib.h>

bool destructor_push(destructor_stack *stack, struct destructor destructor)
{
    struct destructor *node = malloc(sizeof *node);
    if (!node)
        return false;
    *node = destructor;
    node->next = atomic_exchange(stack, node);
    return true;
}

bool destructor_pop(destructor_stack *stack, struct destructor *destructor)
{
    struct destructor *node = atomic_load_explicit(stack, memory_order_relaxed);
    if (!node)
        return false;
    *destructor = *node;
    atomic_store_explicit(stack, node->next, memory_order_relaxed);
    free(node);
    return true;
}
