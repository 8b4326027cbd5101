/* Entry points for command queues. */
#include "driver/queue/queue.h"

#include "driver/object/limits.h"
#include "driver/queue/graph.h"
#include "icd/enqueue.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/properties.h"

enum {
    HOST_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
    DEVICE_PROPERTIES = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
};

static cl_int check_owner(cl_context context, cl_device_id device)
{
    TRY(check_context(context));
    TRY(check_handle(context, device, OBJECT_DEVICE, CL_INVALID_DEVICE));
    REQUIRE(context_has_device(context, device), context, CL_INVALID_DEVICE,
            "the device is not one of the context's");
    return CL_SUCCESS;
}

static cl_int check_bits(cl_context context, cl_command_queue_properties bits, cl_bitfield known)
{
    REQUIRE(!(bits & ~known), context, CL_INVALID_VALUE, "0x%llx is not a queue property",
            (unsigned long long)(bits & ~known));
    return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *error)
{
    const cl_properties no_size = CL_ULONG_MAX;
    struct property known[] = {{CL_QUEUE_PROPERTIES, .most = CL_ULONG_MAX},
                               {CL_QUEUE_SIZE, 0, LIMIT_DEVICE_QUEUE_BYTES, no_size}};
    struct property_list given;
    TRY_CREATE(check_owner(context, device));
    TRY_CREATE(read_properties(context, properties, known, 2, CL_INVALID_VALUE, &given));
    cl_properties bits = known[0].value, size = known[1].value;
    TRY_CREATE(check_bits(context, bits, HOST_PROPERTIES | DEVICE_PROPERTIES));
    if (bits & CL_QUEUE_ON_DEVICE)
        REQUIRE_CREATE(bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, context, CL_INVALID_VALUE,
                       "a queue on the device must be out of order");
    else
        REQUIRE_CREATE(size == no_size && !(bits & DEVICE_PROPERTIES), context, CL_INVALID_VALUE,
                       "CL_QUEUE_SIZE and CL_QUEUE_ON_DEVICE_DEFAULT need CL_QUEUE_ON_DEVICE");
    bool is_default = bits & CL_QUEUE_ON_DEVICE_DEFAULT;
    cl_command_queue queue = is_default ? queue_find_default(context, device) : NULL;
    if (queue)
        return created(context, queue, error);
    queue = queue_create(context, device, bits);
    TRY_CREATE(CHECK_ALLOCATED(context, queue));
    queue->property_list = given;
    queue->size = size == no_size ? PREFERRED_DEVICE_QUEUE_BYTES : (cl_uint)size;
    if (is_default)
        queue_make_default(queue);
    return created(context, queue, error);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    TRY_CREATE(check_owner(context, device));
    TRY_CREATE(check_bits(context, properties, HOST_PROPERTIES));
    return created(context, queue_create(context, device, properties), error);
}

static cl_int default_queue_info(cl_command_queue queue, struct info info)
{
    cl_command_queue found = queue_find_default(queue->context, queue->device);
    cl_int status = INFO_VALUE(info, cl_command_queue, found);
    if (found)
        queue_release(found);
    return status;
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, INFO_PARAMETERS)
{
    TRY(check_any_queue(queue));
    struct info info = INFO_FOR(queue->context);
    QUERY(CL_QUEUE_CONTEXT, cl_context, queue->context);
    QUERY(CL_QUEUE_DEVICE, cl_device_id, queue->device);
    QUERY(CL_QUEUE_REFERENCE_COUNT, cl_uint, object_references(queue));
    QUERY(CL_QUEUE_PROPERTIES, cl_command_queue_properties, atomic_load(&queue->properties));
    QUERY_WITH(CL_QUEUE_PROPERTIES_ARRAY, INFO_PROPERTIES(info, queue->property_list));
    QUERY_WITH(CL_QUEUE_DEVICE_DEFAULT, default_queue_info(queue, info));
    REQUIRE(name != CL_QUEUE_SIZE || queue_has(queue, CL_QUEUE_ON_DEVICE), queue->context,
            CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    QUERY(CL_QUEUE_SIZE, cl_uint, queue->size);
    return info_unknown(info);
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                 cl_bool enable, cl_command_queue_properties *old_properties)
{
    TRY(check_queue(queue));
    TRY(check_bits(queue->context, properties, HOST_PROPERTIES));
    cl_command_queue_properties old = atomic_load(&queue->properties);
    cl_command_queue_properties new = enable ? old | properties : old & ~properties;
    /* OpenCL 1.0, section 5.1: a change of the order blocks until earlier commands are complete. */
    if ((old ^ new) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        graph_finish(queue);
    atomic_store(&queue->properties, new);
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue queue)
{
    TRY(check_owner(context, device));
    TRY(check_handle(context, queue, OBJECT_DEVICE_QUEUE, CL_INVALID_COMMAND_QUEUE));
    REQUIRE(queue->context == context && queue->device == device, context, CL_INVALID_COMMAND_QUEUE,
            "the queue is of another context or device");
    queue_make_default(queue);
    return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue queue)
{
    return check_queue(queue);
}

cl_int clFinish(cl_command_queue queue)
{
    TRY(check_queue(queue));
    graph_finish(queue);
    return check_no_lost_command(queue);
}
