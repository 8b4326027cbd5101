/* Each work-item is a coroutine, and a group's take turns from barrier to barrier. */
#include "host_range.h"

#include <stdbool.h>
#include <stdlib.h>
#include <ucontext.h>

enum { STACK_BYTES = 64 << 10 };

struct coroutine {
    struct host_item item;
    ucontext_t context;
    bool is_finished;
    char stack[STACK_BYTES];
};

const struct host_item *host_item;

static struct host_call running_call;
static struct coroutine *running;
static ucontext_t group_context;

void host_barrier(void)
{
    swapcontext(&running->context, &group_context);
}

static void run_item(void)
{
    running_call.function(running_call.out, running_call.in, running_call.far, running_call.n);
    running->is_finished = true;
}

static void start(struct coroutine *coroutine, const struct host_item *first, size_t linear_id)
{
    struct host_item *item = &coroutine->item;
    *item = *first;
    item->linear_id = linear_id;
    for (size_t d = 0, rest = linear_id; d < 3; rest /= item->local_size[d++]) {
        item->local_id[d] = rest % item->local_size[d];
        item->global_id[d] += item->local_id[d];
    }
    getcontext(&coroutine->context);
    coroutine->context.uc_stack = (stack_t){.ss_sp = coroutine->stack, .ss_size = STACK_BYTES};
    coroutine->context.uc_link = &group_context;
    makecontext(&coroutine->context, run_item, 0);
}

/* Returns false if the work-item has finished. */
static bool resume(struct coroutine *coroutine)
{
    running = coroutine;
    host_item = &coroutine->item;
    if (!coroutine->is_finished)
        swapcontext(&group_context, &coroutine->context);
    return !coroutine->is_finished;
}

static void run_group(const struct host_item *first)
{
    struct coroutine *coroutines = calloc(first->group_items, sizeof *coroutines);
    if (!coroutines)
        abort();
    for (size_t i = 0; i < first->group_items; i++)
        start(&coroutines[i], first, i);
    for (bool some_wait = true; some_wait;) {
        some_wait = false;
        for (size_t i = 0; i < first->group_items; i++)
            some_wait |= resume(&coroutines[i]);
    }
    free(coroutines);
}

/* Describes a group's first work-item, or returns false if the range has no such group. */
static bool find_group(const struct range *range, size_t group, struct host_item *first)
{
    *first = (struct host_item){.group_items = 1};
    for (size_t d = 0; d < 3; d++) {
        size_t size = range->global_size[d] ? range->global_size[d] : 1;
        size_t step = range->local_size[d] ? range->local_size[d] : 1;
        size_t count = (size + step - 1) / step, before = group % count * step;
        first->global_size[d] = size;
        first->offset[d] = range->offset[d];
        first->group_id[d] = group % count;
        first->global_id[d] = range->offset[d] + before;
        first->local_size[d] = size - before < step ? size - before : step;
        first->group_items *= first->local_size[d];
        group /= count;
    }
    return group == 0;
}

void host_run(struct host_call call, const struct range *range)
{
    running_call = call;
    struct host_item first;
    for (size_t group = 0; find_group(range, group, &first); group++)
        run_group(&first);
}
