/* The life of a memory object. */
#include "driver/memory/memory.h"

#include "driver/memory/allocation.h"
#include "driver/memory/budget.h"
#include "driver/memory/mapping.h"
#include "driver/memory/taints.h"
#include "driver/object/context.h"

#include <stdlib.h>

static cl_mem memory_allocate(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                              size_t size)
{
    cl_mem memory = malloc(sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (struct _cl_mem){.context = context, .type = type, .flags = flags, .size = size};
    object_init(memory, OBJECT_MEMORY);
    object_retain(context);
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
    if (!memory->budget_bytes || !taints_attach(memory) ||
        !storage_init(&memory->storage, &context->memory->heap, size, 0)) {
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
    object_retain(parent);
    memory->parent = parent;
    memory->data = parent->data + offset;
    if (memory_is_image(memory))
        taints_give_up(memory);
    return memory;
}

static void memory_destroy(void *object)
{
    cl_mem memory = object;
    destructor_run_all(&memory->destructors, memory);
    mapping_end(memory, 0);
    free(memory->taints);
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
    if (!memory || !object_release(memory))
        return;
    memory->releaser = releaser;
    if (!destructor_defer(&memory->destructors, releaser, memory_destroy, memory))
        memory_destroy(memory);
}
