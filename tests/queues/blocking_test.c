/* Waits that must end: the driver blocks on nothing that only the waiting application can do. A
 * fault here is a hang, which the alarm ends. */
#include "tests/queues/tasks.h"

#include <pthread.h>

static void *allocate(void)
{
    void *memory = EXTENSION(clHostMemAllocINTEL)(session.context, NULL, 64, 0, NULL);
    assert_non_null(memory);
    return memory;
}

static void free_blocking(void *memory)
{
    assert_success(EXTENSION(clMemBlockingFreeINTEL)(session.context, memory));
}

static void free_in_callback(cl_event event, cl_int status, void *calls)
{
    (void)event, (void)status;
    free_blocking(allocate());
    count_up(calls);
}

/* It stores 7 through the pointer that its argument points to. */
static cl_kernel build_indirect_kernel(void *holder)
{
    cl_kernel kernel =
        build_kernel("kernel void k(global ulong *p) { *(global int *)*p = 7; }", NULL, "k");
    assert_success(clSetKernelArgSVMPointer(kernel, 0, holder));
    return kernel;
}

static void a_blocking_free_waits_for_no_stranger(void **state)
{
    (void)state;
    void **holder = (void **)allocate();
    *holder = allocate();
    cl_kernel kernel = build_indirect_kernel((void *)holder);
    cl_event gate = create_user_event(), trigger = create_user_event();
    assert_success(clEnqueueSVMMemFill(session.queue, holder + 1, "", 1, 8, 1, &gate, NULL));
    assert_success(clEnqueueTask(session.queue, kernel, NO_WAIT_LIST, NULL));
    free_blocking(allocate());
    atomic_uint calls = 0;
    assert_success(clSetEventCallback(trigger, CL_COMPLETE, free_in_callback, &calls));
    assert_success(clSetUserEventStatus(trigger, CL_COMPLETE));
    assert_true(await_count(&calls, 1));

    /* The kernel has not said that it reaches this, and must still not write into a successor. */
    free_blocking(*holder);
    cl_int *successor = allocate();
    *successor = 0;
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(session.queue));
    assert_int_equal(*successor, 0);
    release_events(WAIT_LIST(gate, trigger));
    assert_success(clReleaseKernel(kernel));
}

static void *open_later(void *gate)
{
    usleep(20000);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

static void a_blocking_free_waits_for_each_kind_of_user(void **state)
{
    (void)state;
    enum { ARGUMENT, LISTED, INDIRECT, FILL, KIND_COUNT };
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        void **holder = (void **)allocate();
        char *target = *holder = allocate();
        cl_kernel kernel = build_indirect_kernel((void *)holder);
        if (kind == LISTED)
            assert_success(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
                                               sizeof *holder, (void *)holder));
        if (kind == INDIRECT)
            assert_success(clSetKernelExecInfo(kernel,
                                               CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                               sizeof(cl_bool), &(cl_bool){CL_TRUE}));
        cl_event gate = create_user_event(), user;
        assert_success(
            kind == FILL ? clEnqueueSVMMemFill(session.queue, target + 8, "", 1, 8, 1, &gate, &user)
                         : clEnqueueTask(session.queue, kernel, 1, &gate, &user));
        pthread_t opener;
        assert_int_equal(pthread_create(&opener, NULL, open_later, gate), 0);
        free_blocking(kind == ARGUMENT ? (void *)holder : target);
        assert_status(status_of(user), CL_COMPLETE);
        pthread_join(opener, NULL);
        release_events(WAIT_LIST(gate, user));
        assert_success(clReleaseKernel(kernel));
    }
}

static pthread_mutex_t hosts_lock = PTHREAD_MUTEX_INITIALIZER;

static void end_context(cl_context context, void *ends)
{
    (void)context;
    pthread_mutex_lock(&hosts_lock);
    count_up(ends);
    pthread_mutex_unlock(&hosts_lock);
}

static void end_buffer(cl_mem buffer, void *ends)
{
    (void)buffer;
    end_context(NULL, ends);
}

static void count_call(cl_event event, cl_int status, void *calls)
{
    (void)event, (void)status;
    count_up(calls);
}

static void a_destructor_may_wait_for_the_hosts_lock(void **state)
{
    (void)state;
    atomic_uint ends = 0, calls = 0;
    cl_context context = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, session.device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
    cl_event gate = clCreateUserEvent(context, NULL), fill;
    assert_success(clSetContextDestructorCallback(context, end_context, &ends));
    assert_success(clSetMemObjectDestructorCallback(buffer, end_buffer, &ends));
    assert_success(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 64, 1, &gate, &fill));
    assert_success(clSetEventCallback(fill, CL_COMPLETE, count_call, &calls));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseCommandQueue(queue));
    assert_success(clReleaseContext(context));
    pthread_mutex_lock(&hosts_lock);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clWaitForEvents(1, &fill));
    assert_true(await_count(&calls, 1));
    release_events(WAIT_LIST(gate, fill));
    assert_int_equal(ends, 0);
    pthread_mutex_unlock(&hosts_lock);
    assert_true(await_count(&ends, 2));
}

struct relay {
    cl_event last;
    atomic_uint waiting, ended;
};

static void wait_for_last(void *argument)
{
    struct relay *relay = argument;
    count_up(&relay->waiting);
    if (clWaitForEvents(1, &relay->last) == CL_SUCCESS)
        count_up(&relay->ended);
}

static void more_native_kernels_may_block_than_there_are_threads(void **state)
{
    (void)state;
#ifdef WEFT_OPENMP
    skip(); /* the enqueuing thread would run them */
#endif
    cl_uint count = compute_units(session.device) + 3;
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (int round = 0; round < 5; round++) {
        atomic_uint runs = 0;
        cl_event gate = create_user_event();
        cl_event first = enqueue_task(queue, count_up, &runs, WAIT_LIST(gate));
        struct relay relay = {.last =
                                  enqueue_task(session.queue, count_up, &runs, WAIT_LIST(first))};
        for (cl_uint i = 0; i < count; i++)
            release_events(WAIT_LIST(enqueue_task(queue, wait_for_last, &relay, NO_WAIT_LIST)));
        pthread_t opener;
        /* In odd rounds this thread takes part, and blocks in one of them itself. */
        if (round % 2 == 0)
            assert_true(await_count(&relay.waiting, count));
        assert_int_equal(pthread_create(&opener, NULL, open_later, gate), 0);
        assert_success(clFinish(queue));
        pthread_join(opener, NULL);
        assert_int_equal(relay.ended, count);
        release_events(WAIT_LIST(gate, first, relay.last));
    }
    assert_success(clReleaseCommandQueue(queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blocking_free_waits_for_no_stranger),
        cmocka_unit_test(a_blocking_free_waits_for_each_kind_of_user),
        cmocka_unit_test(a_destructor_may_wait_for_the_hosts_lock),
        cmocka_unit_test(more_native_kernels_may_block_than_there_are_threads),
    };
    alarm(120);
    return cmocka_run_group_tests(tests, session_open, session_close);
}
