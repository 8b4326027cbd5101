/* Checks and enqueues ND-ranges. */
#include "driver/commands/nd_range.h"
#include "base/settings.h"
#include "driver/commands/child.h"
#include "driver/object/limits.h"
#include "icd/command_buffer.h"
#include "icd/error.h"

#include <inttypes.h>

static cl_int find_function(cl_command_queue queue, cl_kernel kernel, struct function **function)
{
    TRY(check_queue(queue));
    TRY(check_handle(queue->context, kernel, OBJECT_KERNEL, CL_INVALID_KERNEL));
    REQUIRE(kernel->program->context == queue->context, queue->context, CL_INVALID_CONTEXT,
            "the kernel and the queue belong to different contexts");
    *function = kernel_function_for(kernel, queue->device);
    REQUIRE(*function, queue->context, CL_INVALID_PROGRAM_EXECUTABLE,
            "kernel '%s' was not built for the queue's device", kernel->function->name);
    REQUIRE(!(*function)->fault, queue->context, CL_INVALID_PROGRAM_EXECUTABLE,
            "kernel '%s' cannot run: %s", kernel->function->name, (*function)->fault);
    return CL_SUCCESS;
}

static cl_int check_arguments(cl_context context, cl_kernel kernel)
{
    const struct function *function = kernel->function;
    for (uint32_t i = 0; kernel->unset_count && i < function->parameter_count; i++)
        REQUIRE(kernel->arguments[i].is_set, context, CL_INVALID_KERNEL_ARGS,
                "argument %u (%s) of kernel '%s' is not set", i,
                message_text(function->parameters[i].description, WEFT_PARAMETER_NAME),
                function->name);
    return CL_SUCCESS;
}

static cl_int check_memory_needs(cl_context context, cl_kernel kernel,
                                 const struct function *function)
{
    uint64_t local_bytes = kernel_local_bytes(kernel, function);
    REQUIRE(local_bytes <= settings()->local_bytes, context, CL_OUT_OF_RESOURCES,
            "kernel '%s' needs %" PRIu64 " bytes of local memory, and the limit is %" PRIu64,
            function->name, local_bytes, settings()->local_bytes);
    REQUIRE(function->private_bytes <= LIMIT_ITEM_PRIVATE_BYTES, context, CL_OUT_OF_RESOURCES,
            "kernel '%s' needs %" PRIu64 " bytes of private memory, and the limit is %d",
            function->name, function->private_bytes, LIMIT_ITEM_PRIVATE_BYTES);
    return CL_SUCCESS;
}

/* A NULL global size is an empty range, as in OpenCL 2.1 and later. */
static cl_int read_global_range(cl_context context, const struct given_range *given,
                                struct weft_range *range)
{
    REQUIRE(given->dimensions >= 1 && given->dimensions <= 3, context, CL_INVALID_WORK_DIMENSION,
            "work_dim is %u, not 1, 2 or 3", given->dimensions);
    *range = (struct weft_range){.global_size = {1, 1, 1}, .dimensions = given->dimensions};
    bool overflows = false, is_empty = false;
    uint64_t items = 1;
    for (cl_uint i = 0; i < given->dimensions; i++) {
        size_t size = given->global_size ? given->global_size[i] : 0;
        size_t offset = given->offset ? given->offset[i] : 0;
        REQUIRE(offset <= SIZE_MAX - size, context, CL_INVALID_GLOBAL_OFFSET,
                "global offset %zu plus global size %zu overflows in dimension %u", offset, size,
                i);
        range->global_size[i] = size;
        range->offset[i] = offset;
        overflows |= __builtin_mul_overflow(items, size, &items);
        is_empty |= size == 0;
    }
    REQUIRE(!overflows || is_empty, context, CL_INVALID_GLOBAL_WORK_SIZE,
            "the range has more work-items than a size_t can count");
    return CL_SUCCESS;
}

/* Leaves the local size all 0 if neither the launch nor the kernel names one. */
static cl_int read_local_size(cl_context context, const struct function *function,
                              const struct given_range *given, struct weft_range *range)
{
    const size_t *required = function->required_size;
    if (!given->local_size && !required[0])
        return CL_SUCCESS;
    size_t items = 1;
    for (cl_uint i = 0; i < 3; i++) {
        size_t size = i >= given->dimensions ? 1
                      : given->local_size    ? given->local_size[i]
                                             : required[i];
        REQUIRE(size, context, CL_INVALID_WORK_GROUP_SIZE, "local size is 0 in dimension %u", i);
        REQUIRE(!required[0] || size == required[i], context, CL_INVALID_WORK_GROUP_SIZE,
                "local size %zu is not the %zu that kernel '%s' requires in dimension %u", size,
                required[i], function->name, i);
        REQUIRE(size <= settings()->most_group_items, context, CL_INVALID_WORK_ITEM_SIZE,
                "local size %zu is more than the limit of %u in dimension %u", size,
                settings()->most_group_items, i);
        REQUIRE(!(function->flags & WEFT_KERNEL_UNIFORM_GROUPS) ||
                    range->global_size[i] % size == 0,
                context, CL_INVALID_WORK_GROUP_SIZE,
                "local size %zu does not divide global size %" PRIu64 " in dimension %u", size,
                range->global_size[i], i);
        range->local_size[i] = size;
        items *= size;
    }
    REQUIRE(items <= function->most_group_items, context, CL_INVALID_WORK_GROUP_SIZE,
            "a group of %zu work-items is more than the limit of %zu for kernel '%s'", items,
            function->most_group_items, function->name);
    return CL_SUCCESS;
}

cl_int check_nd_range(cl_command_queue queue, cl_kernel kernel, const struct given_range *given)
{
    struct function *function = NULL;
    struct weft_range range;
    TRY(find_function(queue, kernel, &function));
    REQUIRE(!(function->flags & WEFT_KERNEL_ENQUEUES), queue->context, CL_INVALID_OPERATION,
            "kernel '%s' uses device-side enqueue, and cannot be recorded", function->name);
    TRY(read_global_range(queue->context, given, &range));
    return read_local_size(queue->context, function, given, &range);
}

cl_int build_nd_range(BUILDER_PARAMETERS, cl_kernel kernel, const struct given_range *given,
                      bool may_defer)
{
    struct function *function = NULL;
    struct weft_range range;
    TRY(find_function(queue, kernel, &function));
    TRY(check_arguments(queue->context, kernel));
    TRY(read_global_range(queue->context, given, &range));
    TRY(read_local_size(queue->context, function, given, &range));
    TRY(check_memory_needs(queue->context, kernel, function));
    if (!(function->flags & WEFT_KERNEL_ENQUEUES))
        return nd_range_create(kernel, function, queue->device, &range, type,
                               may_defer ? queue : NULL, command);
    TRY(child_prepare_blocks(kernel->program, function->binary));
    TRY(nd_range_create(kernel, function, queue->device, &range, type, NULL, command));
    if (*command && (*command)->work.count)
        family_create(command, kernel, function, queue->device);
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global_size,
                              const size_t *local_size, ORDER_PARAMETERS)
{
    ENQUEUE_WITH(build_nd_range, CL_COMMAND_NDRANGE_KERNEL, CL_NON_BLOCKING, kernel,
                 &(struct given_range){dimensions, offset, global_size, local_size}, true);
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, ORDER_PARAMETERS)
{
    const size_t one = 1;
    ENQUEUE_WITH(build_nd_range, CL_COMMAND_TASK, CL_NON_BLOCKING, kernel,
                 &(struct given_range){1, NULL, &one, &one}, true);
}

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue, cl_kernel kernel,
                                            cl_uint dimensions, const size_t *offset,
                                            const size_t *global_size, size_t *local_size)
{
    struct function *function = NULL;
    struct weft_range range;
    TRY(find_function(queue, kernel, &function));
    TRY(check_arguments(queue->context, kernel));
    TRY(read_global_range(queue->context,
                          &(struct given_range){dimensions, offset, global_size, NULL}, &range));
    REQUIRE(range.global_size[0] && range.global_size[1] && range.global_size[2], queue->context,
            CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is NULL or has a 0");
    REQUIRE(local_size, queue->context, CL_INVALID_VALUE, "suggested_local_work_size is NULL");
    nd_range_choose_local_size(function, queue->device, &range);
    for (cl_uint i = 0; i < dimensions; i++)
        local_size[i] = range.local_size[i];
    return CL_SUCCESS;
}
