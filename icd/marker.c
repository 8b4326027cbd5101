/* Entry points for the commands that only order others: markers and barriers. */
#include "icd/enqueue.h"
#include "icd/error.h"

static cl_int enqueue_empty(cl_command_queue queue, cl_command_type type, struct order order)
{
    TRY(check_queue(queue));
    return enqueue_nothing(queue, type, CL_NON_BLOCKING, order);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, ORDER_PARAMETERS)
{
    return enqueue_empty(queue, CL_COMMAND_MARKER, ORDER);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, ORDER_PARAMETERS)
{
    return enqueue_empty(queue, CL_COMMAND_BARRIER, ORDER);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    TRY(check_queue(queue));
    REQUIRE(event, queue->context, CL_INVALID_VALUE, "the place for the marker's event is NULL");
    return enqueue_empty(queue, CL_COMMAND_MARKER, (struct order){.event = event});
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return enqueue_empty(queue, CL_COMMAND_BARRIER, (struct order){0});
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    TRY(check_queue(queue));
    REQUIRE(count > 0 && events, queue->context, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_handle(queue->context, events[i], OBJECT_EVENT, CL_INVALID_EVENT));
    return enqueue_empty(queue, CL_COMMAND_BARRIER, (struct order){{count, events}, NULL});
}
