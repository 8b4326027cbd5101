/* What every enqueue shares, and the commands that only order others: markers and barriers. */
#include "icd/enqueue.h"

#include "icd/error.h"

cl_int check_wait_list(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    cl_context context = queue->context;
    REQUIRE(!count == !events, context, CL_INVALID_EVENT_WAIT_LIST,
            "the wait list is %s, but its length is %u", events ? "not NULL" : "NULL", count);
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE(object_is(events[i], OBJECT_EVENT), context, CL_INVALID_EVENT_WAIT_LIST,
                "entry %u of the wait list is not an event", i);
        REQUIRE(events[i]->context == context, context, CL_INVALID_CONTEXT,
                "event %u of the wait list belongs to another context than the queue", i);
    }
    return CL_SUCCESS;
}

cl_int enqueue(cl_command_queue queue, struct command *command, cl_bool blocking,
               struct wait_list waits, cl_event *event)
{
    if (!command)
        return OUT_OF_HOST_MEMORY(queue->context);
    cl_int error = queue_submit(queue, command, blocking, waits, event);
    REQUIRE(error != CL_OUT_OF_HOST_MEMORY, queue->context, error,
            "there is no memory for the command, or the driver's threads cannot start");
    REQUIRE(error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, queue->context, error,
            "the blocking command did not run, because an event that it waited for failed");
    REQUIRE(error == CL_SUCCESS, queue->context, error, "the blocking command failed");
    return CL_SUCCESS;
}

static cl_int enqueue_empty(cl_command_queue queue, cl_command_type type, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    TRY(check_queue(queue));
    TRY(check_wait_list(queue, wait_count, wait_list));
    struct command *command = command_create(sizeof *command, type, NULL);
    return enqueue(queue, command, CL_NON_BLOCKING, (struct wait_list){wait_count, wait_list},
                   event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event)
{
    return enqueue_empty(queue, CL_COMMAND_MARKER, wait_count, wait_list, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event)
{
    return enqueue_empty(queue, CL_COMMAND_BARRIER, wait_count, wait_list, event);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    TRY(check_queue(queue));
    REQUIRE(event, queue->context, CL_INVALID_VALUE, "the place for the marker's event is NULL");
    return enqueue_empty(queue, CL_COMMAND_MARKER, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return enqueue_empty(queue, CL_COMMAND_BARRIER, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    TRY(check_queue(queue));
    REQUIRE(count > 0 && events, queue->context, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_handle(queue->context, events[i], OBJECT_EVENT, CL_INVALID_EVENT));
    return enqueue_empty(queue, CL_COMMAND_BARRIER, count, events, NULL);
}
