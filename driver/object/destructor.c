/* A stack of destructor callbacks. Nothing is popped while pushes can happen, so it has no lock. */
#include "driver/object/destructor.h"

#include "driver/object/callback.h"

#include <stdlib.h>

/* Each node has room to describe the owner's end, so that a release allocates nothing. */
struct node {
    struct destructor destructor;
    struct deferral {
        struct callback callback;
        void (*destroy)(void *owner);
        void *owner;
    } deferral;
};

bool destructor_push(destructor_stack *stack, struct destructor destructor)
{
    struct node *node = malloc(sizeof *node);
    if (!node)
        return false;
    node->destructor = destructor;
    node->destructor.next = atomic_exchange(stack, &node->destructor);
    return true;
}

static void run_deferral(struct callback *callback)
{
    const struct deferral *deferral = (struct deferral *)callback;
    deferral->destroy(deferral->owner);
}

bool destructor_defer(destructor_stack *stack, enum releaser releaser, void (*destroy)(void *owner),
                      void *owner)
{
    struct node *node = (struct node *)atomic_load_explicit(stack, memory_order_relaxed);
    if (!node || releaser == RELEASER_APPLICATION || !callback_thread_start(DESTRUCTOR_CALLBACK))
        return false;
    node->deferral = (struct deferral){{.run = run_deferral}, destroy, owner};
    callback_post(DESTRUCTOR_CALLBACK, &node->deferral.callback);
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
