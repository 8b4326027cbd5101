/* A stack of destructor callbacks. Nothing is popped while pushes can happen, so it has no lock. */
#include "driver/object/destructor.h"

#include "driver/object/callback.h"

#include <stdlib.h>

/* Each has room to describe the owner's end, so that a release allocates nothing. */
struct destructor {
    struct callback deferral;
    void (*destroy)(void *owner);
    void *owner;
    struct destructor_call call;
    struct destructor *next;
};

bool destructor_push(destructor_stack *stack, struct destructor_call call)
{
    struct destructor *node = malloc(sizeof *node);
    if (!node)
        return false;
    node->call = call;
    node->next = atomic_exchange(stack, node);
    return true;
}

static void run_deferral(struct callback *deferral)
{
    const struct destructor *node = (struct destructor *)deferral;
    node->destroy(node->owner);
}

bool destructor_defer(destructor_stack *stack, enum releaser releaser, void (*destroy)(void *owner),
                      void *owner)
{
    struct destructor *node = *stack;
    if (!node || releaser == RELEASER_APPLICATION || !callback_thread_start(DESTRUCTOR_CALLBACK))
        return false;
    *node = (struct destructor){{.run = run_deferral}, destroy, owner, node->call, node->next};
    callback_post(DESTRUCTOR_CALLBACK, &node->deferral);
    return true;
}

void destructor_run_all(destructor_stack *stack, void *owner)
{
    for (struct destructor *node; (node = *stack); free(node)) {
        *stack = node->next;
        if (node->call.context)
            node->call.context(owner, node->call.user_data);
        else
            node->call.memory(owner, node->call.user_data);
    }
}
