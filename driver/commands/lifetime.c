/* Holds and frees memory in the order of queues. */
#include "driver/commands/lifetime.h"

#include "driver/memory/allocation.h"
#include "driver/memory/mapping.h"
#include "driver/queue/graph.h"
#include "driver/queue/queue.h"

struct mapping_command {
    struct command command;
    cl_mem memory; /* retained */
    uint64_t mapping;
};

static void release_mapping_command(struct command *command)
{
    const struct mapping_command *own = (struct mapping_command *)command;
    if (command->type == CL_COMMAND_UNMAP_MEM_OBJECT)
        mapping_end(own->memory, own->mapping);
    else if (own->mapping)
        mapping_begin(own->memory, own->mapping);
    memory_release(own->memory);
}

struct command *mapping_command_create(cl_command_type type, cl_mem memory, uint64_t mapping)
{
    struct mapping_command *own = command_create(sizeof *own, type, release_mapping_command);
    if (!own)
        return NULL;
    object_retain(memory);
    own->memory = memory;
    own->mapping = mapping;
    return &own->command;
}

struct free_command {
    struct command command;
    cl_command_queue queue; /* which the command's event keeps alive */
    free_callback *callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static int run_free(RUN_PARAMETERS)
{
    struct free_command *command = (struct free_command *)work;
    if (command->callback)
        command->callback(command->queue, command->count, command->pointers, command->user_data);
    else
        for (cl_uint i = 0; i < command->count; i++)
            allocation_free(command->queue->context, command->pointers[i], NULL);
    return CL_SUCCESS;
}

struct command *free_command_create(cl_command_queue queue, cl_uint count, void *const pointers[],
                                    free_callback *callback, void *user_data)
{
    struct free_command *command =
        command_create(sizeof *command + count * sizeof(void *), CL_COMMAND_SVM_FREE, NULL);
    if (!command)
        return NULL;
    command->command.work = (struct work){.run = run_free, .count = 1};
    command->queue = queue;
    command->callback = callback;
    command->user_data = user_data;
    command->count = count;
    for (cl_uint i = 0; i < count; i++)
        command->pointers[i] = pointers[i];
    return &command->command;
}

static void wait_for_users(cl_command_queue queue, void *span)
{
    graph_wait_for_users(queue, *(const struct span *)span);
}

cl_int free_after_users(cl_context context, void *pointer)
{
    struct allocation allocation;
    if (!allocation_find(context, pointer, &allocation) || allocation.storage.data != pointer)
        return CL_INVALID_VALUE;
    queue_visit_busy(context, wait_for_users,
                     &(struct span){(uintptr_t)pointer, (uintptr_t)pointer + allocation.size});
    /* A kernel may reach the bytes without having said so, so they outlive all pending commands. */
    cl_mem keeper =
        memory_create(context, CL_MEM_OBJECT_BUFFER, CL_MEM_USE_HOST_PTR, allocation.size, pointer);
    if (!keeper)
        return CL_OUT_OF_HOST_MEMORY;
    allocation_free(context, pointer, &keeper->storage);
    hold_for_pending_commands(keeper);
    memory_release(keeper);
    return CL_SUCCESS;
}

/* A marker ends after all that came before it. Without memory for one, a leak is the lesser harm.
 */
static void submit_hold(cl_command_queue queue, void *memory)
{
    struct command *marker = mapping_command_create(CL_COMMAND_MARKER, memory, 0);
    if (marker)
        queue_submit(queue, marker, false, (struct wait_list){0}, NULL);
    else
        object_retain(memory);
}

void hold_for_pending_commands(cl_mem memory)
{
    queue_visit_busy(memory->context, submit_hold, memory);
}
