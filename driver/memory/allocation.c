/* Keeps each context's allocations in a search tree, ordered by address. */
#include "driver/memory/allocation.h"

#include "driver/memory/budget.h"
#include "driver/memory/quarantine.h"
#include "driver/object/context.h"
#include "driver/object/device.h"

#include <search.h>
#include <stdlib.h>

/* Ranges that overlap are equal, so a range of one byte finds the allocation around it. */
static int compare_ranges(const void *first, const void *second)
{
    const struct allocation *one = first, *other = second;
    uintptr_t start = (uintptr_t)one->storage.data, other_start = (uintptr_t)other->storage.data;
    if (start < other_start)
        return other_start - start >= one->size ? -1 : 0;
    return start - other_start >= other->size;
}

static struct allocation *look_up(cl_context context, const void *pointer)
{
    struct allocation key = {.storage.data = (unsigned char *)pointer, .size = 1};
    struct allocation **node =
        (struct allocation **)tfind(&key, &context->memory->allocations, compare_ranges);
    return node ? *node : NULL;
}

static void allocation_destroy(void *node)
{
    struct allocation *allocation = node;
    storage_finish(&allocation->storage);
    if (allocation->payer)
        budget_give_back(allocation->payer, allocation->size);
    if (allocation->device)
        device_release(allocation->device);
    free(allocation);
}

void *allocation_create(cl_context context, struct allocation description, size_t alignment)
{
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation ||
        !storage_init(&description.storage, &context->memory->heap, description.size, alignment)) {
        free(allocation);
        return NULL;
    }
    *allocation = description;
    if (description.device)
        page_span_place(
            storage_movable(&description.storage, description.storage.data, description.size),
            &device_team(description.device)->threads);
    allocation->payer = budget_take(context, description.size) ? context : NULL;
    context->has_allocated = true;
    if (allocation->device)
        device_retain(allocation->device);
    mutex_lock(&context->memory->lock);
    bool is_listed =
        allocation->payer && tsearch(allocation, &context->memory->allocations, compare_ranges);
    mutex_unlock(&context->memory->lock);
    if (is_listed)
        return description.storage.data;
    allocation_destroy(allocation);
    return NULL;
}

bool allocation_free(cl_context context, void *pointer, struct storage *kept)
{
    mutex_lock(&context->memory->lock);
    struct allocation *allocation = look_up(context, pointer);
    bool is_found = allocation && allocation->storage.data == pointer;
    if (is_found)
        tdelete(allocation, &context->memory->allocations, compare_ranges);
    mutex_unlock(&context->memory->lock);
    if (!is_found)
        return false;
    if (settings()->check)
        quarantine_add(
            (struct freed){allocation->storage, allocation->size, &context->memory->heap});
    else if (kept)
        *kept = allocation->storage;
    if (settings()->check || kept)
        allocation->storage = (struct storage){0};
    allocation_destroy(allocation);
    return true;
}

static void context_memory_destroy(struct context_memory *memory)
{
    while (memory->allocations) {
        struct allocation *root = *(struct allocation **)memory->allocations;
        tdelete(root, &memory->allocations, compare_ranges);
        allocation_destroy(root);
    }
    if (settings()->check)
        quarantine_empty(&memory->heap);
    heap_finish(&memory->heap);
    free(memory);
}

bool context_memory_attach(cl_context context)
{
    context->memory = calloc(1, sizeof *context->memory);
    context->destroy_memory = context_memory_destroy;
    /* Threads that cannot form a sub-device are OpenMP's, and not ours to place. */
    struct thread_set threads = {0};
    for (cl_uint i = 0; i < context->device_count && device_can_be_cut(); i++)
        thread_set_join(&threads, &device_team(context->devices[i])->threads);
    if (context->memory)
        heap_init(&context->memory->heap, &threads, context->device_count > 1);
    return context->memory;
}

bool allocation_find(cl_context context, const void *pointer, struct allocation *result)
{
    HOLD(&context->memory->lock);
    const struct allocation *allocation = look_up(context, pointer);
    if (allocation)
        *result = *allocation;
    return allocation;
}
