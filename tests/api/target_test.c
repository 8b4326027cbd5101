/* The settings that make Weft look like another machine: here, one with three small GPUs. */
#include "tests/support/session.h"

#include <stdlib.h>

enum { DEVICES = 3, GROUP_ITEMS = 192, LOCAL_BYTES = 48 << 10, MEMORY_BYTES = 8 << 20 };

static cl_device_id devices[DEVICES];

static cl_ulong number_of(cl_device_id device, cl_device_info name)
{
    cl_ulong number = 0;
    assert_success(clGetDeviceInfo(device, name, sizeof number, &number, NULL));
    return number;
}

static int open_devices(void **state)
{
    session_open(state);
    return clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_GPU, DEVICES, devices, NULL);
}

static cl_context context_of_all(void)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    assert_non_null(context);
    return context;
}

static void the_devices_are_listed_by_their_type(void **state)
{
    (void)state;
    cl_uint count;
    assert_success(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count));
    assert_int_equal(count, DEVICES);
    assert_success(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_DEFAULT, 0, NULL, &count));
    assert_int_equal(count, 1);
    assert_status(clGetDeviceIDs(session.platform, CL_DEVICE_TYPE_CPU, 0, NULL, &count),
                  CL_DEVICE_NOT_FOUND);
    cl_uchar uuids[DEVICES][CL_UUID_SIZE_KHR];
    for (int i = 0; i < DEVICES; i++) {
        assert_int_equal(number_of(devices[i], CL_DEVICE_TYPE), CL_DEVICE_TYPE_GPU);
        assert_int_equal(number_of(devices[i], CL_DEVICE_PARENT_DEVICE), 0);
        cl_ulong units = number_of(devices[i], CL_DEVICE_MAX_COMPUTE_UNITS);
        assert_true(units > 1 || (units && !number_of(devices[i], CL_DEVICE_PARTITION_PROPERTIES)));
        assert_success(
            clGetDeviceInfo(devices[i], CL_DEVICE_UUID_KHR, sizeof *uuids, uuids[i], NULL));
        for (int j = 0; j < i; j++)
            assert_memory_not_equal(uuids[i], uuids[j], sizeof *uuids);
    }
}

/* Each launch ends only once all have begun. */
static void devices_run_side_by_side_on_one_program_and_buffer(void **state)
{
    (void)state;
#ifdef WEFT_OPENMP
    skip();
#endif
    const char *source = "kernel void meet(global int *count) {"
                         "  atomic_inc(count); while (atomic_or(count, 0) < 3); }";
    cl_context context = context_of_all();
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_success(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "meet", NULL);
    int count = 0;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof count, &count, NULL);
    SET_ARGUMENT(kernel, 0, buffer);
    cl_command_queue queues[DEVICES];
    for (int i = 0; i < DEVICES; i++) {
        queues[i] = clCreateCommandQueueWithProperties(context, devices[i], NULL, NULL);
        assert_success(
            clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    }
    for (int i = 0; i < DEVICES; i++) {
        assert_success(clEnqueueReadBuffer(queues[i], buffer, CL_TRUE, 0, sizeof count, &count, 0,
                                           NULL, NULL));
        assert_int_equal(count, DEVICES);
        assert_success(clReleaseCommandQueue(queues[i]));
    }
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
    assert_success(clReleaseContext(context));
}

static cl_int enqueue_group(cl_kernel kernel, size_t width, size_t height, size_t local_bytes)
{
    const size_t size[] = {width, height};
    assert_success(clSetKernelArg(kernel, 0, local_bytes, NULL));
    return clEnqueueNDRangeKernel(session.queue, kernel, 2, NULL, size, size, 0, NULL, NULL);
}

static void the_limits_of_groups_are_reported_and_enforced(void **state)
{
    (void)state;
    assert_int_equal(number_of(session.device, CL_DEVICE_MAX_WORK_GROUP_SIZE), GROUP_ITEMS);
    assert_int_equal(number_of(session.device, CL_DEVICE_LOCAL_MEM_SIZE), LOCAL_BYTES);
    cl_kernel kernel =
        build_kernel("kernel void k(local int *a) { a[get_local_id(0)] = 1; }", NULL, "k");
    size_t most;
    assert_success(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE, sizeof most,
                                            &most, NULL));
    assert_int_equal(most, GROUP_ITEMS);
    assert_success(enqueue_group(kernel, GROUP_ITEMS, 1, LOCAL_BYTES));
    assert_status(enqueue_group(kernel, GROUP_ITEMS + 1, 1, 1024), CL_INVALID_WORK_ITEM_SIZE);
    assert_status(enqueue_group(kernel, 16, 16, 1024), CL_INVALID_WORK_GROUP_SIZE);
    assert_status(enqueue_group(kernel, 1, 1, LOCAL_BYTES + 1), CL_OUT_OF_RESOURCES);
    assert_message_has("the limit is 49152");
    assert_success(EXTENSION(clGetKernelSuggestedLocalWorkSizeKHR)(session.queue, kernel, 1, NULL,
                                                                   &(size_t){1 << 20}, &most));
    assert_in_range(most, 1, GROUP_ITEMS);
    assert_success(clReleaseKernel(kernel));
}

/* Returns how many of the largest buffers fit, and releases them. */
static int largest_buffers_in(cl_context context)
{
    cl_mem buffers[2 * DEVICES + 1];
    cl_int error = CL_SUCCESS;
    int count = 0;
    while (count < (int)COUNT_OF(buffers) &&
           (buffers[count] = clCreateBuffer(context, 0, MEMORY_BYTES / 2, NULL, &error)))
        count++;
    assert_status(error, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    for (int i = 0; i < count; i++)
        assert_success(clReleaseMemObject(buffers[i]));
    return count;
}

static void memory_runs_out_at_the_limit_and_comes_back(void **state)
{
    (void)state;
    assert_int_equal(number_of(session.device, CL_DEVICE_GLOBAL_MEM_SIZE), MEMORY_BYTES);
    assert_int_equal(number_of(session.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE), MEMORY_BYTES / 2);
    assert_int_equal(largest_buffers_in(session.context), 2);
    assert_message_has("WEFT_MEMORY_LIMIT");

    void *first = clSVMAlloc(session.context, 0, MEMORY_BYTES / 2, 0);
    assert_int_equal(largest_buffers_in(session.context), 1);
    void *second = clSVMAlloc(session.context, 0, MEMORY_BYTES / 2, 0);
    assert_true(first && second && !clSVMAlloc(session.context, 0, 1, 0));
    clSVMFree(session.context, first);
    clSVMFree(session.context, second);

    cl_context context = context_of_all();
    assert_int_equal(largest_buffers_in(context), 2 * DEVICES);
    assert_success(clReleaseContext(context));
}

int main(void)
{
    setenv("WEFT_DEVICE_TYPE", "gpu", 1);
    setenv("WEFT_DEVICES", "3", 1);
    setenv("WEFT_MAX_GROUP_SIZE", "192", 1);
    setenv("WEFT_LOCAL_MEMORY", "48K", 1);
    setenv("WEFT_MEMORY_LIMIT", "8M", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_devices_are_listed_by_their_type),
        cmocka_unit_test(devices_run_side_by_side_on_one_program_and_buffer),
        cmocka_unit_test(the_limits_of_groups_are_reported_and_enforced),
        cmocka_unit_test(memory_runs_out_at_the_limit_and_comes_back),
    };
    return cmocka_run_group_tests(tests, open_devices, session_close);
}
