/* Entry points for events. */
#include "driver/queue/graph.h"
#include "icd/enqueue.h"
#include "icd/error.h"
#include "icd/info.h"

cl_event clCreateUserEvent(cl_context context, cl_int *error)
{
    TRY_CREATE(check_context(context));
    return created(context, event_create_user(context), error);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status)
{
    TRY(check_event(event));
    cl_context context = event->context;
    REQUIRE(event->type == CL_COMMAND_USER, context, CL_INVALID_EVENT,
            "the event belongs to a command, and is not a user event");
    REQUIRE(status <= CL_COMPLETE, context, CL_INVALID_VALUE,
            "status %d is neither CL_COMPLETE nor negative", status);
    REQUIRE(graph_set_user_status(event, status), context, CL_INVALID_OPERATION,
            "the user event has been set before");
    return CL_SUCCESS;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    REQUIRE(count > 0 && events, NULL, CL_INVALID_VALUE, "the list of events is empty");
    for (cl_uint i = 0; i < count; i++) {
        TRY(check_event(events[i]));
        REQUIRE(events[i]->context == events[0]->context, events[0]->context, CL_INVALID_CONTEXT,
                "events 0 and %u belong to different contexts", i);
    }
    /* Lists are mostly in the order of submission, so one wait covers many events. */
    for (cl_uint i = count; i-- > 0;)
        graph_wait(events[i]);
    for (cl_uint i = 0; i < count; i++)
        REQUIRE(event_tell_status(events[i]) == CL_COMPLETE, events[i]->context,
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event %u ended with status %d", i,
                event_status(events[i]));
    for (cl_uint i = 0; i < count; i++)
        if (events[i]->queue)
            TRY(check_no_lost_command(events[i]->queue));
    return CL_SUCCESS;
}

cl_int clSetEventCallback(cl_event event, cl_int status, event_callback *call, void *user_data)
{
    TRY(check_event(event));
    cl_context context = event->context;
    REQUIRE(call, context, CL_INVALID_VALUE, "the callback is NULL");
    REQUIRE(status >= CL_COMPLETE && status <= CL_SUBMITTED, context, CL_INVALID_VALUE,
            "status %d is none of CL_SUBMITTED, CL_RUNNING and CL_COMPLETE", status);
    REQUIRE(graph_add_callback(event, status, call, user_data), context, CL_OUT_OF_HOST_MEMORY,
            "there is no memory for the callback, or its thread cannot start");
    return CL_SUCCESS;
}

cl_int clGetEventInfo(cl_event event, INFO_PARAMETERS)
{
    TRY(check_event(event));
    struct info info = INFO_FOR(event->context);
    QUERY(CL_EVENT_COMMAND_QUEUE, cl_command_queue, event->queue);
    QUERY(CL_EVENT_CONTEXT, cl_context, event->context);
    QUERY(CL_EVENT_COMMAND_TYPE, cl_command_type, event->type);
    QUERY(CL_EVENT_COMMAND_EXECUTION_STATUS, cl_int, event_tell_status(event));
    QUERY(CL_EVENT_REFERENCE_COUNT, cl_uint, object_references(event));
    return info_unknown(info);
}
