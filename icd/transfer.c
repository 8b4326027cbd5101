/* Enqueues copies, reads, writes and maps. */
#include "icd/transfer.h"

#include "driver/commands/lifetime.h"
#include "driver/memory/mapping.h"
#include "icd/error.h"
#include "icd/memory.h"

cl_int build_copy(BUILDER_PARAMETERS, struct box target, struct box source, struct extent extent)
{
    REQUIRE(memory_whole(target.owner) != memory_whole(source.owner) ||
                !boxes_overlap(target, source, extent),
            queue->context, CL_MEM_COPY_OVERLAP,
            "the source and the destination of the copy overlap");
    *command = copy_command_create(type, target, source, extent);
    return CL_SUCCESS;
}

cl_int enqueue_exchange(cl_command_queue queue, cl_command_type type, struct box device,
                        struct box host, struct extent extent, cl_bool blocking, ORDER_PARAMETERS)
{
    bool is_read = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT ||
                   type == CL_COMMAND_READ_IMAGE;
    REQUIRE(host.start, queue->context, CL_INVALID_VALUE, "ptr is NULL");
    TRY(check_host_access(device.owner, is_read ? CL_MAP_READ : CL_MAP_WRITE));
    struct command *copy = NULL;
    TRY(build_copy(queue, &copy, type, is_read ? host : device, is_read ? device : host, extent));
    return enqueue(queue, copy, blocking, ORDER);
}

void *enqueue_map(cl_command_queue queue, cl_mem memory, void *pointer, size_t size,
                  cl_bool blocking, cl_map_flags flags, ORDER_PARAMETERS, cl_int *error)
{
    TRY_CREATE(check_map_flags(queue->context, flags));
    TRY_CREATE(check_host_access(memory, flags));
    uint64_t mapping = mapping_open(memory, pointer, size, flags);
    TRY_CREATE(CHECK_ALLOCATED(queue->context, mapping));
    cl_command_type type = memory_is_image(memory) ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER;
    cl_int status = enqueue(queue, mapping_command_create(type, memory, mapping), blocking, ORDER);
    if (status == CL_SUCCESS)
        return created(queue->context, pointer, error);
    mapping_end(memory, mapping);
    return refuse(error, status);
}
