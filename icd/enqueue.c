/* What every enqueue shares. */
#include "icd/enqueue.h"

#include "icd/error.h"

static cl_int check_wait_list(cl_context context, cl_uint count, const cl_event *events)
{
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

cl_int enqueue(cl_command_queue queue, struct command *command, cl_bool blocking, ORDER_PARAMETERS)
{
    TRY(CHECK_ALLOCATED(queue->context, command));
    cl_int error = check_wait_list(queue->context, wait_count, wait_list);
    if (error) {
        command_release(command);
        return error;
    }
    error =
        queue_submit(queue, command, blocking, (struct wait_list){wait_count, wait_list}, event);
    REQUIRE(error != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, queue->context, error,
            "the blocking command did not run, because an event that it waited for failed");
    REQUIRE(error != CL_OUT_OF_HOST_MEMORY, queue->context, error,
            "there is no memory for the command%s, or the driver's threads cannot start",
            blocking ? " or for an earlier one of the queue" : "");
    REQUIRE(error == CL_SUCCESS, queue->context, error,
            "the blocking command, or an earlier one of the queue, failed");
    return CL_SUCCESS;
}

cl_int check_no_lost_command(cl_command_queue queue)
{
    cl_int failure = queue_take_failure(queue);
    REQUIRE(!failure, queue->context, failure, "an earlier command of the queue failed");
    return CL_SUCCESS;
}

cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, cl_bool blocking,
                       ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    return enqueue(queue, command_create(sizeof(struct command), type, NULL), blocking, ORDER);
}
