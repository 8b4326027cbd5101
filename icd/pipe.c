/* Entry points for pipes. */
#include "driver/memory/pipe.h"

#include "driver/memory/budget.h"
#include "driver/object/limits.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/memory.h"

enum { PIPE_FLAGS = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS };

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint capacity,
                    const cl_pipe_properties *properties, cl_int *error)
{
    TRY_CREATE(check_context(context));
    REQUIRE_CREATE(!(flags & ~(cl_mem_flags)PIPE_FLAGS), context, CL_INVALID_VALUE,
                   "flags 0x%llX have more than CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS",
                   (unsigned long long)flags);
    REQUIRE_CREATE(!properties, context, CL_INVALID_VALUE, "properties must be NULL");
    REQUIRE_CREATE(packet_bytes && packet_bytes <= LIMIT_PACKET_BYTES, context,
                   CL_INVALID_PIPE_SIZE, "pipe_packet_size %u is not from 1 to %d", packet_bytes,
                   LIMIT_PACKET_BYTES);
    REQUIRE_CREATE(capacity, context, CL_INVALID_PIPE_SIZE, "pipe_max_packets is 0");
    REQUIRE_CREATE(pipe_bytes(packet_bytes, capacity) <= budget_largest_object(), context,
                   CL_MEM_OBJECT_ALLOCATION_FAILURE,
                   "%u packets of %u bytes pass CL_DEVICE_MAX_MEM_ALLOC_SIZE", capacity,
                   packet_bytes);
    cl_mem pipe = pipe_create(context, flags ? flags : PIPE_FLAGS, packet_bytes, capacity);
    return memory_created(context, pipe, pipe_bytes(packet_bytes, capacity), error);
}

cl_int clGetPipeInfo(cl_mem pipe, INFO_PARAMETERS)
{
    TRY(check_memory(pipe));
    REQUIRE(pipe->type == CL_MEM_OBJECT_PIPE, pipe->context, CL_INVALID_MEM_OBJECT,
            "the object is no pipe");
    struct info info = INFO_FOR(pipe->context);
    const struct weft_pipe *ring = (const struct weft_pipe *)pipe->data;
    QUERY(CL_PIPE_PACKET_SIZE, cl_uint, ring->packet_bytes);
    QUERY(CL_PIPE_MAX_PACKETS, cl_uint, ring->capacity);
    QUERY_WITH(CL_PIPE_PROPERTIES, info_reserve(info, 0));
    return info_unknown(info);
}
