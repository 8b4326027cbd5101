/* Entry points of cl_khr_command_buffer. Those that record stand beside their clEnqueue* twins. */
#include "icd/command_buffer.h"

#include "icd/error.h"
#include "icd/info.h"
#include "icd/properties.h"

static cl_int check_one_queue(cl_uint count, const cl_command_queue *queues)
{
    REQUIRE(queues, NULL, CL_INVALID_VALUE, "the list of queues is NULL");
    REQUIRE(count == 1, NULL, CL_INVALID_VALUE, "a command buffer has one queue, not %u", count);
    return check_queue(*queues);
}

cl_command_buffer_khr clCreateCommandBufferKHR(cl_uint queue_count, const cl_command_queue *queues,
                                               const cl_command_buffer_properties_khr *properties,
                                               cl_int *error)
{
    struct property known[] = {
        {CL_COMMAND_BUFFER_FLAGS_KHR,
         .most = CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR},
        {CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR,
         .most = CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR},
    };
    struct property_list given;
    TRY_CREATE(check_one_queue(queue_count, queues));
    cl_context context = queues[0]->context;
    TRY_CREATE(read_properties(context, properties, known, 2, CL_INVALID_VALUE, &given));
    cl_command_buffer_khr buffer = command_buffer_create(queues[0]);
    if (buffer) {
        buffer->flags = known[0].value;
        buffer->asserts = known[1].value;
        buffer->properties = given;
    }
    return created(context, buffer, error);
}

static cl_int refuse_finalized(cl_command_buffer_khr buffer)
{
    return FAIL(buffer->queue->context, CL_INVALID_OPERATION,
                "the command buffer has been finalized");
}

cl_int clFinalizeCommandBufferKHR(cl_command_buffer_khr buffer)
{
    TRY(check_command_buffer(buffer));
    return command_buffer_finalize(buffer) ? CL_SUCCESS : refuse_finalized(buffer);
}

static cl_int check_substitute(cl_command_queue own, cl_uint count, const cl_command_queue *queues)
{
    TRY(check_one_queue(count, queues));
    REQUIRE(queues[0]->context == own->context, own->context, CL_INVALID_CONTEXT,
            "the queue and the command buffer belong to different contexts");
    REQUIRE(queues[0]->device == own->device, own->context, CL_INVALID_DEVICE,
            "the command buffer was recorded for another device than the queue's");
    return CL_SUCCESS;
}

cl_int clEnqueueCommandBufferKHR(cl_uint queue_count, cl_command_queue *queues,
                                 cl_command_buffer_khr buffer, ORDER_PARAMETERS)
{
    TRY(check_command_buffer(buffer));
    cl_command_queue queue = buffer->queue;
    cl_command_buffer_state_khr state = buffer->state;
    REQUIRE(state == CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR, queue->context, CL_INVALID_OPERATION,
            "the command buffer %s",
            state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR ? "has not been finalized"
                                                           : "has a kernel with an unset argument");
    if (queue_count || queues) {
        TRY(check_substitute(queue, queue_count, queues));
        queue = queues[0];
    }
    return enqueue(queue, command_buffer_sequence(buffer), CL_NON_BLOCKING, ORDER);
}

cl_int clGetCommandBufferInfoKHR(cl_command_buffer_khr buffer, INFO_PARAMETERS)
{
    TRY(check_command_buffer(buffer));
    struct info info = INFO_FOR(buffer->queue->context);
    QUERY(CL_COMMAND_BUFFER_NUM_QUEUES_KHR, cl_uint, 1);
    QUERY(CL_COMMAND_BUFFER_QUEUES_KHR, cl_command_queue, buffer->queue);
    QUERY(CL_COMMAND_BUFFER_CONTEXT_KHR, cl_context, buffer->queue->context);
    QUERY(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR, cl_uint, object_references(buffer));
    QUERY(CL_COMMAND_BUFFER_STATE_KHR, cl_command_buffer_state_khr, buffer->state);
    QUERY_WITH(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, INFO_PROPERTIES(info, buffer->properties));
    return info_unknown(info);
}

cl_int check_recording(const struct recording *recording)
{
    cl_command_buffer_khr buffer = recording->buffer;
    TRY(check_command_buffer(buffer));
    cl_context context = buffer->queue->context;
    REQUIRE(!recording->queue, context, CL_INVALID_COMMAND_QUEUE,
            "a command is recorded for the buffer's own queue, so its queue must be NULL");
    if (buffer->state != CL_COMMAND_BUFFER_STATE_RECORDING_KHR)
        return refuse_finalized(buffer);
    REQUIRE(!recording->wait_count == !recording->wait_list, context,
            CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
            "the list of sync points is %s, but its length is %u",
            recording->wait_list ? "not NULL" : "NULL", recording->wait_count);
    for (cl_uint i = 0; i < recording->wait_count; i++)
        REQUIRE(recording->wait_list[i] >= 1 && recording->wait_list[i] <= buffer->count, context,
                CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "the command buffer has no sync point %u",
                recording->wait_list[i]);
    return CL_SUCCESS;
}

cl_int record(const struct recording *recording, struct recorded entry)
{
    cl_command_buffer_khr buffer = recording->buffer;
    cl_int error = command_buffer_append(buffer, entry, recording->sync_point);
    if (error == CL_OUT_OF_HOST_MEMORY)
        return OUT_OF_HOST_MEMORY(buffer->queue->context);
    return error ? refuse_finalized(buffer) : CL_SUCCESS;
}

cl_int record_command(const struct recording *recording, struct command *command)
{
    TRY(CHECK_ALLOCATED(recording->buffer->queue->context, command));
    return record(recording, (struct recorded){.command = command});
}

cl_int check_fixed_recording(const struct recording *recording,
                             const cl_command_properties_khr *properties,
                             const cl_mutable_command_khr *handle)
{
    TRY(check_recording(recording));
    cl_context context = recording->buffer->queue->context;
    REQUIRE(!properties || !*properties, context, CL_INVALID_VALUE,
            "only a kernel is recorded with properties");
    REQUIRE(!handle, context, CL_INVALID_VALUE, "only a kernel has a mutable handle");
    return CL_SUCCESS;
}

cl_int clCommandBarrierWithWaitListKHR(WEFT_RECORD_TARGET, WEFT_RECORD_ORDER)
{
    struct recording recording = {command_buffer, queue, wait_count, wait_list, sync_point};
    TRY(check_fixed_recording(&recording, properties, mutable_handle));
    return record_command(&recording,
                          command_create(sizeof(struct command), CL_COMMAND_BARRIER, NULL));
}
