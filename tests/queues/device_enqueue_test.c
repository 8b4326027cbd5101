/* Queues on the device, and the kernels of kernels/children.cl. */
#include "tests/support/session.h"

#include <string.h>

#define SOURCE "#include \"" WEFT_SOURCE_FOLDER "/tests/queues/kernels/children.cl\""

enum { ON_DEVICE = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE };

static cl_command_queue device_queue(cl_command_queue_properties more, cl_uint size)
{
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, ON_DEVICE | more, CL_QUEUE_SIZE, size,
                                        0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(session.context, session.device, list, NULL);
    assert_non_null(queue);
    return queue;
}

/* Returns the status that the kernel's event ends with. `queue` is its second argument, if any. */
static cl_int run(const char *name, const char *options, cl_command_queue queue)
{
    static const cl_int zeros[1024];
    const size_t one = 1;
    cl_kernel kernel = build_kernel(SOURCE, options, name);
    cl_mem out = create_buffer(sizeof zeros, zeros);
    SET_ARGUMENT(kernel, 0, out);
    if (queue)
        SET_ARGUMENT(kernel, 1, queue);
    cl_event event;
    assert_success(
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, NULL, 0, NULL, &event));
    assert_success(clReleaseKernel(kernel));
    clWaitForEvents(1, &event);
    cl_int status = CL_QUEUED, result = 0;
    assert_success(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    read_buffer(out, sizeof result, &result);
    if (result != 1)
        fail_msg("%s gives %d with %s", name, result, options);
    assert_success(clReleaseEvent(event));
    assert_success(clReleaseMemObject(out));
    return status;
}

static void children_run_before_the_hosts_event_ends(void **state)
{
    (void)state;
    static const char *const names[] = {"captured_values", "groups_and_local_memory", "long_chain",
                                        "wide_tree", "user_events_and_markers"};
    cl_command_queue queue = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 1 << 20);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_success(run(names[i], "-cl-std=CL2.0", NULL));
        assert_success(run(names[i], "-cl-std=CL3.0 -g -cl-opt-disable", NULL));
    }
    assert_success(clReleaseCommandQueue(queue));
}

static void a_failed_enqueue_gets_its_error_and_the_queue_empties(void **state)
{
    (void)state;
    cl_command_queue queue = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 1024);
    for (int round = 0; round < 2; round++)
        assert_success(run("errors", "-cl-std=CL2.0 -g", NULL));
    assert_success(clReleaseCommandQueue(queue));
    assert_success(run("no_queue", "-cl-std=CL2.0", NULL));
}

static void a_child_that_cannot_run_fails_the_hosts_event(void **state)
{
    (void)state;
    cl_command_queue queue = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 1024);
    assert_status(run("unset_event", "-cl-std=CL2.0", NULL), CL_OUT_OF_RESOURCES);
    assert_status(run("failed_event", "-cl-std=CL2.0", NULL),
                  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    assert_success(run("errors", "-cl-std=CL2.0 -g", NULL));
    assert_success(clReleaseCommandQueue(queue));
}

static cl_command_queue default_queue(void)
{
    cl_command_queue queue = NULL;
    assert_success(clGetCommandQueueInfo(session.queue, CL_QUEUE_DEVICE_DEFAULT,
                                         sizeof(cl_command_queue), (void *)&queue, NULL));
    return queue;
}

static void queues_are_given_or_the_default(void **state)
{
    (void)state;
    cl_command_queue given = device_queue(0, 4096);
    assert_null(default_queue());
    assert_success(run("given_queue", "-cl-std=CL2.0", given));
    assert_status(clFinish(given), CL_INVALID_COMMAND_QUEUE);
    cl_command_queue first = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 4096);
    assert_ptr_equal(device_queue(CL_QUEUE_ON_DEVICE_DEFAULT, 4096), first);
    assert_ptr_equal(default_queue(), first);
    assert_status(clSetDefaultDeviceCommandQueue(session.context, session.device, session.queue),
                  CL_INVALID_COMMAND_QUEUE);
    assert_success(clSetDefaultDeviceCommandQueue(session.context, session.device, given));
    assert_ptr_equal(default_queue(), given);
    assert_success(clReleaseCommandQueue(given));
    assert_null(default_queue());
    assert_success(clReleaseCommandQueue(first));
    assert_success(clReleaseCommandQueue(first));
}

static void blocks_are_no_kernels_of_the_application(void **state)
{
    (void)state;
    char names[512];
    cl_program program = build_program(SOURCE, "-cl-std=CL2.0");
    assert_success(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_null(strstr(names, "block"));
    cl_kernel kernel = clCreateKernel(program, "given_queue", NULL);
    assert_status(clSetKernelArg(kernel, 1, sizeof(cl_command_queue), (const void *)&session.queue),
                  CL_INVALID_DEVICE_QUEUE);
    cl_command_buffer_khr buffer =
        EXTENSION(clCreateCommandBufferKHR)(1, &session.queue, NULL, NULL);
    assert_status(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, kernel, 1, NULL,
                                                       &(size_t){1}, NULL, 0, NULL, NULL, NULL),
                  CL_INVALID_OPERATION);
    assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_run_before_the_hosts_event_ends),
        cmocka_unit_test(a_failed_enqueue_gets_its_error_and_the_queue_empties),
        cmocka_unit_test(a_child_that_cannot_run_fails_the_hosts_event),
        cmocka_unit_test(queues_are_given_or_the_default),
        cmocka_unit_test(blocks_are_no_kernels_of_the_application),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
