/* The entry point for native kernels. */
#include "driver/commands/native_kernel.h"

#include "icd/enqueue.h"
#include "icd/error.h"
#include "icd/memory.h"

cl_int clEnqueueNativeKernel(cl_command_queue queue, void (*function)(void *), void *arguments,
                             size_t size, cl_uint buffer_count, const cl_mem *buffers,
                             const void **places, ORDER_PARAMETERS)
{
    struct native_call call = {function, arguments, size, buffer_count, buffers, places};
    TRY(check_queue(queue));
    cl_context context = queue->context;
    REQUIRE(function, context, CL_INVALID_VALUE, "the function is NULL");
    REQUIRE(!arguments == !size, context, CL_INVALID_VALUE,
            "the arguments are %s, but their size is %zu", arguments ? "not NULL" : "NULL", size);
    REQUIRE(!buffers == !buffer_count && !places == !buffer_count, context, CL_INVALID_VALUE,
            "the buffers and their places must be %s for a count of %u",
            buffer_count ? "given" : "NULL", buffer_count);
    for (cl_uint i = 0; i < buffer_count; i++) {
        size_t offset = (uintptr_t)places[i] - (uintptr_t)arguments;
        REQUIRE(size >= sizeof(void *) && offset <= size - sizeof(void *), context,
                CL_INVALID_VALUE, "the place of buffer %u is outside the %zu bytes of arguments", i,
                size);
        cl_mem buffer = buffers[i];
        REQUIRE(!buffer || (object_is(buffer, OBJECT_MEMORY) && memory_is_buffer(buffer)), context,
                CL_INVALID_MEM_OBJECT, "entry %u of the list of buffers is not a buffer", i);
    }
    return enqueue(queue, native_kernel_create(&call), CL_NON_BLOCKING, ORDER);
}
