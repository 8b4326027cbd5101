/* Sub-devices: how they are cut, and that each keeps to its own threads. */
#include "base/os/thread.h"
#include "tests/queues/tasks.h"
#include "tests/support/probes.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 6 };

#define PARTITION(...) ((const cl_device_partition_property[]){__VA_ARGS__, 0})
#define COUNTS(...) PARTITION(CL_DEVICE_PARTITION_BY_COUNTS, __VA_ARGS__, 0)
#define NAMES(...) PARTITION(CL_DEVICE_PARTITION_BY_NAMES_INTEL, __VA_ARGS__, -1)
#define DOMAIN(name) PARTITION(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, name)

static cl_uint cut(cl_device_id device, const cl_device_partition_property *how,
                   cl_device_id *parts)
{
    cl_uint count;
    assert_success(clCreateSubDevices(device, how, THREADS, parts, &count));
    return count;
}

static void release_devices(cl_uint count, const cl_device_id *devices)
{
    for (cl_uint i = 0; i < count; i++)
        assert_success(clReleaseDevice(devices[i]));
}

static cl_command_queue queue_on(cl_device_id device)
{
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    assert_non_null(queue);
    assert_success(clReleaseContext(context));
    return queue;
}

struct roll_call {
    atomic_uint arrivals, threads;
    unsigned size;
};

/* Adds the thread's bit, or a higher one for a thread that is not the driver's or is not pinned. */
static void answer(void *argument)
{
    struct roll_call *call = argument;
    char name[16] = "";
    thread_identify(name);
    bool is_fine = meet(&call->arrivals, call->size) && thread_is_pinned() && name[4] == '-';
    call->threads |= 1U << (is_fine ? strtoul(name + 5, NULL, 10) : THREADS);
}

/* The mask of the threads that run a device's commands. */
static unsigned threads_of(cl_device_id device)
{
    struct roll_call call = {.size = compute_units(device)};
    cl_command_queue queue = queue_on(device);
    for (unsigned i = 0; i < 20; i++)
        release_events(WAIT_LIST(enqueue_task(queue, answer, &call, NO_WAIT_LIST)));
    assert_success(clFinish(queue));
    assert_success(clReleaseCommandQueue(queue));
    return call.threads;
}

static void parts_are_ranges_of_threads(void **state)
{
    (void)state;
    cl_device_id parts[THREADS];
    assert_int_equal(cut(session.device, PARTITION(CL_DEVICE_PARTITION_EQUALLY, 4), parts), 1);
    assert_int_equal(threads_of(parts[0]), 0x0f);
    release_devices(1, parts);
    assert_int_equal(cut(session.device, COUNTS(1, 3, 2), parts), 3);
    assert_int_equal(threads_of(parts[0]), 0x01);
    assert_int_equal(threads_of(parts[1]), 0x0e);
    assert_int_equal(threads_of(parts[2]), 0x30);
    release_devices(3, parts);
}

static void names_and_nesting_count_within_the_parent(void **state)
{
    (void)state;
    cl_device_id odd, inner, parent;
    cut(session.device, NAMES(5, 1, 3), &odd);
    assert_int_equal(threads_of(odd), 0x2a);
    cut(odd, NAMES(2, 0), &inner);
    release_devices(1, &odd);
    assert_int_equal(threads_of(inner), 0x22);
    assert_success(clGetDeviceInfo(inner, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id),
                                   (void *)&parent, NULL));
    assert_int_equal(compute_units(parent), 3);
    cl_device_partition_property type[8];
    size_t size;
    assert_success(clGetDeviceInfo(inner, CL_DEVICE_PARTITION_TYPE, sizeof type, type, &size));
    assert_int_equal(size, 5 * sizeof *type);
    assert_memory_equal(type, NAMES(2, 0), size);
    release_devices(1, &inner);
}

static void each_advertised_domain_covers_all_threads(void **state)
{
    (void)state;
    cl_device_affinity_domain domains;
    assert_success(clGetDeviceInfo(session.device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                                   sizeof domains, &domains, NULL));
    for (cl_device_partition_property domain = 1; domain < 1 << 7; domain <<= 1) {
        cl_int error = clCreateSubDevices(session.device, DOMAIN(domain), 0, NULL, NULL);
        if (domains & (cl_device_affinity_domain)domain)
            assert_success(error);
        else
            assert_true(error == CL_DEVICE_PARTITION_FAILED || error == CL_INVALID_VALUE);
        if (error)
            continue;
        cl_device_id parts[THREADS];
        cl_uint count = cut(session.device, DOMAIN(domain), parts), sum = 0;
        for (cl_uint i = 0; i < count; i++)
            sum += threads_of(parts[i]);
        assert_int_equal(sum, (1 << THREADS) - 1);
        cl_device_partition_property type[3];
        assert_success(
            clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_TYPE, sizeof type, type, NULL));
        assert_int_not_equal(type[1], CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE);
        release_devices(count, parts);
    }
}

static bool lists_domains(cl_device_id device)
{
    cl_device_partition_property schemes[8] = {0};
    cl_device_affinity_domain domains;
    assert_success(
        clGetDeviceInfo(device, CL_DEVICE_PARTITION_PROPERTIES, sizeof schemes, schemes, NULL));
    assert_success(clGetDeviceInfo(device, CL_DEVICE_PARTITION_AFFINITY_DOMAIN, sizeof domains,
                                   &domains, NULL));
    bool is_listed = false;
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        is_listed |= schemes[i] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    assert_int_equal(is_listed, domains != 0);
    return is_listed;
}

static void only_a_device_with_domains_lists_that_partition(void **state)
{
    (void)state;
    cl_device_id parts[THREADS];
    cl_uint count = cut(session.device, PARTITION(CL_DEVICE_PARTITION_EQUALLY, 1), parts);
    lists_domains(session.device);
    assert_false(lists_domains(parts[0]));
    release_devices(count, parts);
}

static void bad_partitions_are_refused(void **state)
{
    (void)state;
    const struct {
        const cl_device_partition_property *how;
        cl_int error;
    } cases[] = {
        {NULL, CL_INVALID_VALUE},
        {PARTITION(0), CL_INVALID_VALUE},
        {PARTITION(CL_DEVICE_PARTITION_EQUALLY, 0), CL_INVALID_VALUE},
        {PARTITION(CL_DEVICE_PARTITION_EQUALLY, THREADS + 1), CL_INVALID_DEVICE_PARTITION_COUNT},
        {PARTITION(CL_DEVICE_PARTITION_EQUALLY, THREADS), CL_DEVICE_PARTITION_FAILED},
        {PARTITION(CL_DEVICE_PARTITION_EQUALLY, 1), CL_INVALID_VALUE}, /* too many for `parts` */
        {COUNTS(4, 3), CL_INVALID_DEVICE_PARTITION_COUNT},
        {COUNTS(-1), CL_INVALID_DEVICE_PARTITION_COUNT},
        {NAMES(1, 1), CL_INVALID_VALUE},
        {NAMES(THREADS), CL_INVALID_VALUE},
    };
    cl_device_id parts[2];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_status(clCreateSubDevices(session.device, cases[i].how, 2, parts, NULL),
                      cases[i].error);
}

static void a_part_runs_what_was_built_for_its_parent(void **state)
{
    (void)state;
    const char *source = "kernel void put(global int *a) { *a = 5; }";
    cl_device_id devices[1 + THREADS] = {session.device};
    cut(session.device, COUNTS(2), devices + 1);
    cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_success(clBuildProgram(program, 1, devices, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "put", NULL);
    cl_command_queue queue = clCreateCommandQueue(context, devices[1], 0, NULL);
    cl_int value = 0;
    assert_success(clSetKernelArgSVMPointer(kernel, 0, &value));
    assert_success(clEnqueueTask(queue, kernel, NO_WAIT_LIST, NULL));
    assert_success(clFinish(queue));
    assert_int_equal(value, 5);
    assert_success(clReleaseCommandQueue(queue) | clReleaseKernel(kernel) |
                   clReleaseProgram(program) | clReleaseContext(context));
    release_devices(1, devices + 1);
}

static void hold_until_second(void *steps)
{
    meet(steps, 2);
}

static void a_busy_part_does_not_block_another(void **state)
{
    (void)state;
    cl_device_id parts[2];
    cut(session.device, COUNTS(1, 1), parts);
    cl_command_queue queues[] = {queue_on(parts[0]), queue_on(parts[1]), session.queue};
    atomic_uint steps = 0, held_runs = 0, free_runs = 0;
    release_events(WAIT_LIST(enqueue_task(queues[0], hold_until_second, &steps, NO_WAIT_LIST)));
    assert_true(await_count(&steps, 1));
    for (unsigned i = 0; i < 3; i++)
        release_events(WAIT_LIST(
            enqueue_task(queues[i], count_up, i ? &free_runs : &held_runs, NO_WAIT_LIST)));
    assert_true(await_count(&free_runs, 2));
    assert_int_equal(held_runs, 0);
    steps++;
    for (unsigned i = 0; i < 2; i++) {
        assert_success(clFinish(queues[i]));
        assert_success(clReleaseCommandQueue(queues[i]));
    }
    assert_int_equal(held_runs, 1);
    release_devices(2, parts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_ranges_of_threads),
        cmocka_unit_test(names_and_nesting_count_within_the_parent),
        cmocka_unit_test(each_advertised_domain_covers_all_threads),
        cmocka_unit_test(only_a_device_with_domains_lists_that_partition),
        cmocka_unit_test(bad_partitions_are_refused),
        cmocka_unit_test(a_part_runs_what_was_built_for_its_parent),
        cmocka_unit_test(a_busy_part_does_not_block_another),
    };
    setenv("WEFT_THREADS", "6", 1);
    unsetenv("WEFT_AFFINITY");
    return cmocka_run_group_tests(tests, session_open, session_close);
}
