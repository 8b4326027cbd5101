/* Queues: their properties, the order that they give commands, and native kernels. */
#include "tests/queues/tasks.h"

static cl_int creation_error(const cl_queue_properties *properties)
{
    cl_int error;
    assert_null(
        clCreateCommandQueueWithProperties(session.context, session.device, properties, &error));
    return error;
}

#define PROPERTIES(...) ((const cl_queue_properties[]){__VA_ARGS__, 0})

static void properties_are_checked_and_reported(void **state)
{
    (void)state;
    assert_status(creation_error(PROPERTIES(CL_QUEUE_PROPERTIES, 1 << 20)), CL_INVALID_VALUE);
    assert_message_has("0x100000");
    assert_status(creation_error(PROPERTIES(CL_QUEUE_CONTEXT, 1)), CL_INVALID_VALUE);
    assert_status(creation_error(PROPERTIES(CL_QUEUE_SIZE, 16)), CL_INVALID_VALUE);
    assert_status(creation_error(PROPERTIES(CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0)),
                  CL_INVALID_VALUE);
    assert_status(creation_error(PROPERTIES(CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE)),
                  CL_INVALID_VALUE);

    const cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(session.context, session.device, given, NULL);
    cl_queue_properties reported[8];
    size_t size;
    assert_success(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof reported, reported, &size));
    assert_int_equal(size, sizeof given);
    assert_memory_equal(reported, given, size);
    cl_command_queue_properties bits;
    assert_success(clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, CL_FALSE, &bits));
    assert_int_equal(bits, CL_QUEUE_PROFILING_ENABLE);
    assert_success(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
    assert_int_equal(bits, 0);
    assert_success(clReleaseCommandQueue(queue));
}

static void wait_lists_are_checked(void **state)
{
    (void)state;
    cl_command_queue queue = session.queue;
    cl_context other = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
    cl_event foreign = clCreateUserEvent(other, NULL), own = create_user_event();
    assert_status(clEnqueueMarkerWithWaitList(queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_status(clEnqueueMarkerWithWaitList(queue, 0, &own, NULL), CL_INVALID_EVENT_WAIT_LIST);
    assert_status(clEnqueueBarrierWithWaitList(queue, WAIT_LIST(own, (cl_event)queue), NULL),
                  CL_INVALID_EVENT_WAIT_LIST);
    assert_message_has("entry 1");
    assert_status(clEnqueueMarkerWithWaitList(queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
    assert_status(clEnqueueWaitForEvents(queue, WAIT_LIST(NULL)), CL_INVALID_EVENT);
    assert_status(clEnqueueWaitForEvents(queue, NO_WAIT_LIST), CL_INVALID_VALUE);
    assert_status(clEnqueueMarker(queue, NULL), CL_INVALID_VALUE);
    assert_status(clWaitForEvents(WAIT_LIST(own, foreign)), CL_INVALID_CONTEXT);
    assert_status(clFinish(NULL), CL_INVALID_COMMAND_QUEUE);
    release_events(WAIT_LIST(own, foreign));
    assert_success(clReleaseContext(other));
}

static void commands_progress_without_a_flush_or_their_queue(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    for (unsigned round = 1; round <= 20; round++) {
        cl_command_queue queue = create_queue(0);
        release_events(WAIT_LIST(enqueue_task(queue, count_up, &runs, NO_WAIT_LIST)));
        assert_success(clReleaseCommandQueue(queue));
        assert_true(await_count(&runs, round));
    }
}

static void only_an_out_of_order_queue_lets_commands_overtake(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    cl_command_queue loose = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = create_user_event();
    cl_event held[] = {enqueue_task(session.queue, count_up, &runs, WAIT_LIST(gate)),
                       enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST),
                       enqueue_task(loose, count_up, &runs, WAIT_LIST(gate))};
    cl_event free = enqueue_task(loose, count_up, &runs, NO_WAIT_LIST);
    assert_success(clWaitForEvents(1, &free));
    assert_int_equal(runs, 1);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        assert_status(status_of(held[i]), CL_QUEUED);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(loose));
    assert_success(clFinish(session.queue));
    assert_int_equal(runs, 4);
    release_events(WAIT_LIST(gate, free, held[0], held[1], held[2]));
    assert_success(clReleaseCommandQueue(loose));
}

static void markers_wait_and_barriers_also_hold_back(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event early = create_user_event(), late = create_user_event(), marker;
    cl_event first = enqueue_task(queue, count_up, &runs, WAIT_LIST(late));
    assert_success(clEnqueueMarker(queue, &marker));
    cl_event past_marker = enqueue_task(queue, count_up, &runs, NO_WAIT_LIST);
    assert_success(clEnqueueWaitForEvents(queue, 1, &early));
    cl_event past_list = enqueue_task(queue, count_up, &runs, NO_WAIT_LIST);
    assert_success(clEnqueueBarrier(queue));
    cl_event past_all = enqueue_task(queue, count_up, &runs, NO_WAIT_LIST);

    assert_success(clWaitForEvents(1, &past_marker));
    assert_status(status_of(past_list), CL_QUEUED);
    assert_success(clSetUserEventStatus(early, CL_COMPLETE));
    assert_success(clWaitForEvents(1, &past_list));
    assert_status(status_of(marker), CL_QUEUED);
    assert_status(status_of(past_all), CL_QUEUED);
    assert_success(clSetUserEventStatus(late, CL_COMPLETE));
    assert_success(clWaitForEvents(WAIT_LIST(marker, past_all)));
    assert_int_equal(runs, 4);
    release_events(WAIT_LIST(early, late, first, marker, past_marker, past_list, past_all));
    assert_success(clReleaseCommandQueue(queue));
}

struct meeting {
    atomic_uint arrivals, successes;
    unsigned size;
};

static void attend(void *argument)
{
    struct meeting *meeting = argument;
    meeting->successes += meet(&meeting->arrivals, meeting->size);
}

static void independent_commands_run_side_by_side(void **state)
{
    (void)state;
#ifdef WEFT_OPENMP
    skip(); /* each runs inside its enqueue */
#endif
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (unsigned is_waiting = 0; is_waiting < 2; is_waiting++) {
        struct meeting meeting = {.size = compute_units(session.device)};
        for (unsigned i = 0; i < meeting.size; i++)
            release_events(WAIT_LIST(enqueue_task(queue, attend, &meeting, NO_WAIT_LIST)));
        if (!is_waiting)
            await_count(&meeting.successes, meeting.size);
        assert_success(clFinish(queue));
        assert_int_equal(meeting.successes, meeting.size);
    }
    assert_success(clReleaseCommandQueue(queue));
}

struct native_arguments {
    cl_int value;
    cl_int *target;
};

static void store_value(void *copy)
{
    const struct native_arguments *arguments = copy;
    *arguments->target = arguments->value;
}

static void a_native_kernel_gets_a_copy_with_addresses(void **state)
{
    (void)state;
    cl_mem buffer = create_buffer(sizeof(cl_int), NULL);
    cl_event gate = create_user_event();
    struct native_arguments arguments = {7, NULL};
    const void *place = (const void *)&arguments.target, *outside = &arguments + 1;
    assert_status(clEnqueueNativeKernel(session.queue, store_value, &arguments, sizeof arguments, 1,
                                        &buffer, &outside, NO_WAIT_LIST, NULL),
                  CL_INVALID_VALUE);
    assert_success(clEnqueueNativeKernel(session.queue, store_value, &arguments, sizeof arguments,
                                         1, &buffer, &place, 1, &gate, NULL));
    arguments.value = 8;
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int value;
    read_buffer(buffer, sizeof value, &value);
    assert_int_equal(value, 7);
    release_events(1, &gate);
    assert_success(clReleaseMemObject(buffer));
}

static void enqueue_and_finish(void *runs)
{
    cl_command_queue queue = create_queue(0);
    release_events(WAIT_LIST(enqueue_task(queue, count_up, runs, NO_WAIT_LIST)));
    clFinish(queue);
    clReleaseCommandQueue(queue);
    count_up(runs);
}

static void a_native_kernel_may_wait_for_another_queue(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    release_events(WAIT_LIST(enqueue_task(session.queue, enqueue_and_finish, &runs, NO_WAIT_LIST)));
    assert_true(await_count(&runs, 2));
    release_events(WAIT_LIST(enqueue_task(session.queue, enqueue_and_finish, &runs, NO_WAIT_LIST)));
    assert_success(clFinish(session.queue));
    assert_int_equal(runs, 4);
}

struct siege {
    atomic_uint arrivals, is_over, lapses;
};

static void keep_the_thread(void *argument)
{
    struct siege *siege = argument;
    siege->arrivals++;
    siege->lapses += !await_count(&siege->is_over, 1);
}

static void a_large_buffer_is_filled_while_all_threads_are_busy(void **state)
{
    (void)state;
#ifdef WEFT_OPENMP
    skip(); /* a task runs inside its enqueue */
#endif
    static cl_uint words[2 << 20], seen[COUNT_OF(words)];
    for (cl_uint i = 0; i < COUNT_OF(words); i++)
        words[i] = i;
    static struct siege siege;
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_uint threads = compute_units(session.device);
    for (cl_uint i = 0; i < threads; i++)
        assert_success(clReleaseEvent(enqueue_task(queue, keep_the_thread, &siege, NO_WAIT_LIST)));
    assert_true(await_count(&siege.arrivals, threads));
    cl_mem buffer = create_buffer(sizeof words, words);
    siege.is_over = 1;
    assert_success(clFinish(queue));
    assert_int_equal(siege.lapses, 0);
    read_buffer(buffer, sizeof seen, seen);
    assert_memory_equal(seen, words, sizeof words);
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseCommandQueue(queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(properties_are_checked_and_reported),
        cmocka_unit_test(wait_lists_are_checked),
        cmocka_unit_test(commands_progress_without_a_flush_or_their_queue),
        cmocka_unit_test(only_an_out_of_order_queue_lets_commands_overtake),
        cmocka_unit_test(markers_wait_and_barriers_also_hold_back),
        cmocka_unit_test(independent_commands_run_side_by_side),
        cmocka_unit_test(a_native_kernel_gets_a_copy_with_addresses),
        cmocka_unit_test(a_native_kernel_may_wait_for_another_queue),
        cmocka_unit_test(a_large_buffer_is_filled_while_all_threads_are_busy),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
