/* What the tests of queues share. */
#include "tests/queues/tasks.h"

cl_command_queue create_queue(cl_command_queue_properties properties)
{
    cl_int error;
    cl_command_queue queue =
        clCreateCommandQueue(session.context, session.device, properties, &error);
    assert_success(error);
    return queue;
}

cl_event create_user_event(void)
{
    cl_int error;
    cl_event event = clCreateUserEvent(session.context, &error);
    assert_success(error);
    return event;
}

cl_int status_of(cl_event event)
{
    cl_int status;
    assert_success(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

void release_events(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        assert_success(clReleaseEvent(events[i]));
}

cl_uint compute_units(cl_device_id device)
{
    cl_uint count;
    assert_success(
        clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    return count;
}

struct task {
    void (*function)(void *);
    void *argument;
};

static void run_task(void *copy)
{
    const struct task *task = copy;
    task->function(task->argument);
}

cl_event enqueue_task(cl_command_queue queue, void (*function)(void *), void *argument,
                      cl_uint wait_count, const cl_event *wait_list)
{
    struct task task = {function, argument};
    cl_event event;
    assert_success(clEnqueueNativeKernel(queue, run_task, &task, sizeof task, 0, NULL, NULL,
                                         wait_count, wait_list, &event));
    return event;
}

void count_up(void *counter)
{
    atomic_fetch_add((atomic_uint *)counter, 1);
}
