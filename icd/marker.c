/* Entry points for the commands that only order others: markers and barriers. */
#include "icd/enqueue.h"
#include "icd/error.h"

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, ORDER_PARAMETERS)
{
    return enqueue_nothing(queue, CL_COMMAND_MARKER, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, ORDER_PARAMETERS)
{
    return enqueue_nothing(queue, CL_COMMAND_BARRIER, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event)
{
    TRY(check_queue(queue));
    REQUIRE(event, queue->context, CL_INVALID_VALUE, "the place for the marker's event is NULL");
    return enqueue_nothing(queue, CL_COMMAND_MARKER, CL_NON_BLOCKING, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue)
{
    return enqueue_nothing(queue, CL_COMMAND_BARRIER, CL_NON_BLOCKING, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events)
{
    TRY(check_queue(queue));
    REQUIRE(count > 0 && events, queue->context, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_handle(queue->context, events[i], OBJECT_EVENT, CL_INVALID_EVENT));
    return enqueue_nothing(queue, CL_COMMAND_BARRIER, CL_NON_BLOCKING, count, events, NULL);
}
