/* Enqueues copies, reads, writes and maps. */
#include "icd/transfer.h"

#include "driver/commands/lifetime.h"
#include "icd/error.h"
#include "icd/memory.h"

static cl_mem whole_object(cl_mem memory)
{
    while (memory && memory->parent)
        memory = memory->parent;
    return memory;
}

cl_int build_copy(cl_command_queue queue, struct command **command, cl_command_type type,
                  struct box target, struct box source, struct extent extent)
{
    REQUIRE(whole_object(target.owner) != whole_object(source.owner) ||
                !boxes_overlap(target, source, extent),
            queue->context, CL_MEM_COPY_OVERLAP,
            "the source and the destination of the copy overlap");
    *command = copy_command_create(type, target, source, extent);
    return CL_SUCCESS;
}

cl_int enqueue_exchange(cl_command_queue queue, cl_command_type type, struct box device,
                        struct box host, struct extent extent, cl_bool blocking, struct order order)
{
    bool is_read = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT ||
                   type == CL_COMMAND_READ_IMAGE;
    REQUIRE(host.start, queue->context, CL_INVALID_VALUE, "ptr is NULL");
    TRY(check_host_access(device.owner, is_read ? CL_MAP_READ : CL_MAP_WRITE));
    struct command *copy = NULL;
    TRY(build_copy(queue, &copy, type, is_read ? host : device, is_read ? device : host, extent));
    return enqueue(queue, copy, blocking, order);
}

void *enqueue_map(cl_command_queue queue, cl_mem memory, void *pointer, cl_bool blocking,
                  cl_map_flags flags, struct order order, cl_int *error)
{
    TRY_CREATE(error, check_map_flags(queue->context, flags));
    TRY_CREATE(error, check_host_access(memory, flags));
    if (!memory_add_mapping(memory, pointer))
        return refuse(error, OUT_OF_HOST_MEMORY(queue->context));
    cl_command_type type = memory_is_image(memory) ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER;
    cl_int status = enqueue(queue, hold_command_create(type, 1, &memory), blocking, order);
    if (status == CL_SUCCESS)
        return created(queue->context, pointer, error);
    memory_remove_mapping(memory, pointer);
    return refuse(error, status);
}
