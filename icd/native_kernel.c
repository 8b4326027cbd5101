/* The entry point for native kernels. */
#include "driver/commands/native_kernel.h"

#include "icd/enqueue.h"
#include "icd/error.h"
#include "icd/memory.h"

static cl_int check_call(cl_context context, const struct native_call *call)
{
    REQUIRE(call->function, context, CL_INVALID_VALUE, "the function is NULL");
    REQUIRE(!call->arguments == !call->size, context, CL_INVALID_VALUE,
            "the arguments are %s, but their size is %zu", call->arguments ? "not NULL" : "NULL",
            call->size);
    REQUIRE(!call->buffers == !call->buffer_count && !call->places == !call->buffer_count, context,
            CL_INVALID_VALUE, "the buffers and their places must be %s for a count of %u",
            call->buffer_count ? "given" : "NULL", call->buffer_count);
    for (cl_uint i = 0; i < call->buffer_count; i++) {
        size_t offset = (uintptr_t)call->places[i] - (uintptr_t)call->arguments;
        REQUIRE(call->size >= sizeof(void *) && offset <= call->size - sizeof(void *), context,
                CL_INVALID_VALUE, "the place of buffer %u is outside the %zu bytes of arguments", i,
                call->size);
        cl_mem buffer = call->buffers[i];
        REQUIRE(!buffer || (object_is(buffer, OBJECT_MEMORY) && memory_is_buffer(buffer)), context,
                CL_INVALID_MEM_OBJECT, "entry %u of the list of buffers is not a buffer", i);
    }
    return CL_SUCCESS;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *), void *arguments,
                             size_t size, cl_uint buffer_count, const cl_mem *buffers,
                             const void **places, ORDER_PARAMETERS)
{
    struct native_call call = {function, arguments, size, buffer_count, buffers, places};
    TRY(check_queue(queue));
    TRY(check_call(queue->context, &call));
    return enqueue(queue, native_kernel_create(&call), CL_NON_BLOCKING, ORDER);
}
