/* The life of a memory object, and the list of its mapped pointers. */
#include "driver/memory/memory.h"

#include "driver/memory/allocation.h"
#include "driver/memory/budget.h"
#include "driver/object/context.h"

#include <stdlib.h>

struct mapping {
    struct mapping *next;
    void *pointer;
};

static cl_mem memory_allocate(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                              size_t size)
{
    cl_mem memory = malloc(sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (struct _cl_mem){.context = context, .type = type, .flags = flags, .size = size};
    object_init(&memory->object, OBJECT_MEMORY);
    context_retain(context);
    return memory;
}

cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                     void *host_pointer)
{
    cl_mem memory = memory_allocate(context, type, flags, size);
    if (!memory)
        return NULL;
    if (flags & CL_MEM_USE_HOST_PTR) {
        memory->data = host_pointer;
        return memory;
    }
    memory->budget_bytes = budget_take(context, size) ? size : 0;
    if (!memory->budget_bytes || !storage_init(&memory->storage, &context->memory->heap, size, 0)) {
        memory_release(memory);
        return NULL;
    }
    memory->data = memory->storage.data;
    return memory;
}

cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                          size_t size)
{
    cl_mem memory = memory_allocate(parent->context, type, flags, size);
    if (!memory)
        return NULL;
    memory_retain(parent);
    memory->parent = parent;
    memory->data = parent->data + offset;
    return memory;
}

static void memory_destroy(void *object)
{
    cl_mem memory = object;
    for (struct destructor destructor; destructor_pop(&memory->destructors, &destructor);)
        destructor.call.memory(memory, destructor.user_data);
    while (memory->mappings)
        memory_remove_mapping(memory, memory->mappings->pointer);
    storage_finish(&memory->storage);
    if (memory->budget_bytes)
        budget_give_back(memory->context, memory->budget_bytes);
    enum releaser releaser = memory->releaser;
    cl_context context = memory->context;
    cl_mem parent = memory->parent;
    free(memory);
    memory_release_as(parent, releaser);
    context_release_as(context, releaser);
}

void memory_release_as(cl_mem memory, enum releaser releaser)
{
    if (!memory || !object_release(&memory->object))
        return;
    memory->releaser = releaser;
    if (!destructor_defer(&memory->destructors, releaser, memory_destroy, memory))
        memory_destroy(memory);
}

bool memory_add_mapping(cl_mem memory, void *pointer)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return false;
    mutex_lock(&memory->lock);
    *mapping = (struct mapping){memory->mappings, pointer};
    memory->mappings = mapping;
    memory->map_count++;
    mutex_unlock(&memory->lock);
    return true;
}

bool memory_remove_mapping(cl_mem memory, void *pointer)
{
    mutex_lock(&memory->lock);
    struct mapping **link = &memory->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    struct mapping *mapping = *link;
    bool is_mapped = mapping;
    if (is_mapped) {
        *link = mapping->next;
        memory->map_count--;
    }
    mutex_unlock(&memory->lock);
    free(mapping);
    return is_mapped;
}

cl_uint memory_map_count(cl_mem memory)
{
    mutex_lock(&memory->lock);
    cl_uint count = memory->map_count;
    mutex_unlock(&memory->lock);
    return count;
}
