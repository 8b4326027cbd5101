/* Checks what a kernel enqueues, and makes an ordinary ND-range command of it. */
#include "driver/commands/child.h"
#include "base/settings.h"

#include "base/log.h"
#include "driver/commands/nd_range.h"
#include "driver/object/context.h"
#include "driver/object/limits.h"

/* What a command takes of its queue, besides its captured values and its wait list. */
enum { COMMAND_BYTES = 64 };

cl_int child_prepare_blocks(cl_program program, struct binary *binary)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < binary->block_count && status == CL_SUCCESS; i++) {
        struct function *block = &binary->functions[binary->function_count + i];
        if (atomic_load(&block->variants))
            continue;
        cl_kernel kernel = kernel_create(program, block);
        if (!kernel) {
            context_report(program->context, CL_OUT_OF_HOST_MEMORY, "out of host memory");
            return CL_OUT_OF_HOST_MEMORY;
        }
        status = nd_range_prepare_block(kernel);
        kernel_release(kernel);
    }
    return status;
}

struct function *child_block(const struct member *member, uint64_t number)
{
    const struct binary *binary = family_origin(member)->binary;
    return number < binary->block_count ? &binary->functions[binary->function_count + number]
                                        : NULL;
}

/* A local size with a 0 is left all 0. */
static bool read_range(const struct function *block, const struct weft_given_range *given,
                       struct weft_range *range)
{
    if (given->dimensions < 1 || given->dimensions > 3)
        return false;
    *range = (struct weft_range){
        .global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .dimensions = given->dimensions};
    uint64_t items = 1, group_items = 1;
    for (unsigned i = 0; i < given->dimensions; i++) {
        uint64_t global = range->global_size[i] = given->global_size[i];
        uint64_t local = range->local_size[i] = given->local_size[i];
        range->offset[i] = given->offset[i];
        if (range->offset[i] > UINT64_MAX - global ||
            __builtin_mul_overflow(items, global, &items) ||
            __builtin_mul_overflow(group_items, local, &group_items) ||
            (block->flags & WEFT_KERNEL_UNIFORM_GROUPS && local && global % local))
            return false;
    }
    for (unsigned i = 0; i < 3 && !group_items; i++)
        range->local_size[i] = 0;
    return group_items <= block->most_group_items;
}

static cl_int set_arguments(cl_kernel kernel, const struct weft_enqueue *request)
{
    const struct function *block = kernel->function;
    if (request->local_count + 1 != block->parameter_count)
        return CL_INVALID_ARG_SIZE;
    kernel_set_value(kernel, 0, request->literal);
    for (cl_uint i = 0; i < request->local_count; i++) {
        if (!request->local_bytes[i])
            return CL_INVALID_ARG_SIZE;
        kernel_set_local(kernel, i + 1, request->local_bytes[i]);
    }
    bool fits = kernel_local_bytes(kernel, block) <= settings()->local_bytes &&
                block->private_bytes <= LIMIT_ITEM_PRIVATE_BYTES;
    return fits ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static cl_int create_launch(const struct origin *origin, struct function *block,
                            const struct weft_enqueue *request, struct command **launch)
{
    struct weft_range range;
    if (!read_range(block, request->range, &range))
        return CLK_INVALID_NDRANGE;
    cl_kernel kernel = kernel_create(origin->kernel->program, block);
    if (!kernel)
        return CL_OUT_OF_RESOURCES;
    cl_int status = set_arguments(kernel, request);
    if (status == CL_SUCCESS && (nd_range_create(kernel, block, origin->device, &range,
                                                 CL_COMMAND_NDRANGE_KERNEL, NULL, launch) ||
                                 !*launch))
        status = CL_OUT_OF_RESOURCES;
    kernel_release(kernel);
    return status;
}

static cl_int enqueue(struct member *parent, const struct weft_enqueue *request)
{
    const struct origin *origin = family_origin(parent);
    cl_command_queue queue = NULL;
    for (size_t i = 0; i < origin->queue_count; i++)
        if (origin->queues[i] == request->queue)
            queue = origin->queues[i];
    if (!queue)
        return CLK_INVALID_QUEUE;
    bool is_marker = request->block == WEFT_MARKER;
    if (!request->wait_count != !request->wait_list || (is_marker && !request->wait_list))
        return CL_INVALID_EVENT_WAIT_LIST;
    size_t bytes = COMMAND_BYTES + request->wait_count * sizeof *request->wait_list;
    if (is_marker)
        return family_add_child(parent, request, NULL, queue, bytes);
    struct function *block = child_block(parent, request->block);
    struct command *launch = NULL;
    cl_int status = block ? create_launch(origin, block, request, &launch) : CL_OUT_OF_RESOURCES;
    return block && status == CL_SUCCESS
               ? family_add_child(parent, request, launch, queue, bytes + block->block_bytes)
               : status;
}

static const char *cause_of(cl_int status)
{
    switch (status) {
    case CLK_INVALID_QUEUE:
        return "the queue is not valid; has the host made a default queue on the device?";
    case CLK_INVALID_NDRANGE:
        return "the range or its local size is not valid";
    case CL_INVALID_EVENT_WAIT_LIST:
        return "the wait list is not valid";
    case CLK_DEVICE_QUEUE_FULL:
        return "the queue is full; CL_QUEUE_SIZE makes it larger";
    case CL_INVALID_ARG_SIZE:
        return "a local argument has no size";
    case CLK_EVENT_ALLOCATION_FAILURE:
        return "kernels hold CL_DEVICE_MAX_ON_DEVICE_EVENTS events";
    default:
        return "it needs more memory than there is";
    }
}

/* The specification allows the precise errors only under -g. */
cl_int child_enqueue(struct member *parent, const struct weft_enqueue *request)
{
    cl_int status = enqueue(parent, request);
    if (status == CL_SUCCESS)
        return status;
    const struct origin *origin = family_origin(parent);
    log_message(LOG_ERRORS, "an enqueue under kernel '%s' fails: %s",
                origin->kernel->function->name, cause_of(status));
    return origin->binary->flags & WEFT_PROGRAM_DEBUG ? status : CLK_ENQUEUE_FAILURE;
}
