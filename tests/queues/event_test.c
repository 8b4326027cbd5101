/* Events: user events, failures, callbacks and profiling. */
#include "tests/queues/tasks.h"

enum { FAILURE = -1234, INHERITED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST };

static void a_user_event_is_set_once(void **state)
{
    (void)state;
    cl_event event = create_user_event(), marker;
    assert_status(status_of(event), CL_SUBMITTED);
    assert_status(clSetUserEventStatus(event, CL_RUNNING), CL_INVALID_VALUE);
    assert_success(clSetUserEventStatus(event, FAILURE));
    assert_status(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_OPERATION);
    assert_status(status_of(event), FAILURE);
    assert_status(clWaitForEvents(1, &event), INHERITED);
    assert_message_has("-1234");
    assert_success(clEnqueueMarker(session.queue, &marker));
    assert_status(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
    release_events(WAIT_LIST(event, marker));
}

static void a_failure_reaches_dependants_and_the_queue_stays_usable(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    cl_command_queue other = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event bad = create_user_event(), slow = create_user_event();
    cl_event direct = enqueue_task(session.queue, count_up, &runs, WAIT_LIST(bad));
    cl_event behind = enqueue_task(session.queue, count_up, &runs, WAIT_LIST(slow));
    cl_event elsewhere = enqueue_task(other, count_up, &runs, WAIT_LIST(direct));
    cl_event unrelated = enqueue_task(other, count_up, &runs, WAIT_LIST(slow));
    assert_success(clSetUserEventStatus(bad, FAILURE));
    assert_status(clWaitForEvents(1, &elsewhere), INHERITED);

    cl_event afterwards = enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST);
    assert_success(clSetUserEventStatus(slow, CL_COMPLETE));
    assert_success(clWaitForEvents(WAIT_LIST(afterwards, unrelated)));
    assert_status(status_of(direct), INHERITED);
    assert_status(status_of(behind), INHERITED);
    assert_int_equal(runs, 2);
    release_events(WAIT_LIST(bad, slow, direct, behind, elsewhere, unrelated, afterwards));
    assert_success(clReleaseCommandQueue(other));
}

static void a_blocking_command_reports_a_failed_wait(void **state)
{
    (void)state;
    cl_int value = 1, result = 0;
    cl_mem buffer = create_buffer(sizeof value, &value);
    cl_event bad = create_user_event(), read = NULL;
    assert_success(clSetUserEventStatus(bad, FAILURE));
    assert_status(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, sizeof result, &result, 1,
                                      &bad, &read),
                  INHERITED);
    assert_null(read);
    assert_int_equal(result, 0);
    release_events(1, &bad);
    assert_success(clReleaseMemObject(buffer));
}

struct calls {
    atomic_uint count;
    cl_int statuses[4];
};

static void note_status(cl_event event, cl_int status, void *argument)
{
    struct calls *calls = argument;
    calls->statuses[calls->count] = status_of(event) <= status ? status : CL_QUEUED;
    calls->count++;
}

static void assert_callbacks(cl_int gate_status, const cl_int expected[4])
{
    struct calls calls = {0};
    atomic_uint runs = 0;
    cl_event gate = create_user_event();
    cl_event task = enqueue_task(session.queue, count_up, &runs, WAIT_LIST(gate));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        assert_success(clSetEventCallback(task, status, note_status, &calls));
    assert_status(clSetEventCallback(task, CL_QUEUED, note_status, &calls), CL_INVALID_VALUE);
    assert_int_equal(calls.count, 0);
    assert_success(clSetUserEventStatus(gate, gate_status));
    assert_success(clFinish(session.queue));
    assert_success(clSetEventCallback(task, CL_RUNNING, note_status, &calls));
    release_events(WAIT_LIST(gate, task));
    assert_true(await_count(&calls.count, 4));
    assert_memory_equal(calls.statuses, expected, sizeof calls.statuses);
}

static void callbacks_come_in_order_and_get_the_error(void **state)
{
    (void)state;
    assert_callbacks(CL_COMPLETE, (cl_int[]){CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING});
    assert_callbacks(FAILURE, (cl_int[]){INHERITED, INHERITED, INHERITED, INHERITED});
}

enum { RELAY_LENGTH = 500 };

static void enqueue_next(cl_event event, cl_int status, void *runs)
{
    (void)event, (void)status;
    if (atomic_load((atomic_uint *)runs) == RELAY_LENGTH) {
        count_up(runs);
        return;
    }
    cl_event next = enqueue_task(session.queue, count_up, runs, NO_WAIT_LIST);
    clFinish(session.queue);
    clSetEventCallback(next, CL_COMPLETE, enqueue_next, runs);
    clReleaseEvent(next);
}

static void callbacks_may_call_the_api(void **state)
{
    (void)state;
    atomic_uint runs = 0;
    enqueue_next(NULL, CL_COMPLETE, &runs);
    assert_true(await_count(&runs, RELAY_LENGTH + 1));
}

static cl_ulong device_time(void)
{
    cl_ulong device, host;
    assert_success(clGetDeviceAndHostTimer(session.device, &device, &host));
    return device;
}

static void note_time(void *time)
{
    *(cl_ulong *)time = device_time();
}

static cl_int ask_time(cl_event event, cl_profiling_info name, cl_ulong *time)
{
    return clGetEventProfilingInfo(event, name, sizeof *time, time, NULL);
}

static void profiling_times_enclose_the_command(void **state)
{
    (void)state;
    cl_command_queue queue = create_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = create_user_event(), untimed;
    cl_ulong times[9] = {device_time()};
    cl_event task = enqueue_task(queue, note_time, &times[5], WAIT_LIST(gate));
    assert_status(ask_time(task, CL_PROFILING_COMMAND_END, &times[1]),
                  CL_PROFILING_INFO_NOT_AVAILABLE);
    times[2] = device_time();
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(queue));
    times[8] = device_time();
    assert_success(ask_time(task, CL_PROFILING_COMMAND_QUEUED, &times[1]));
    assert_success(ask_time(task, CL_PROFILING_COMMAND_SUBMIT, &times[3]));
    assert_success(ask_time(task, CL_PROFILING_COMMAND_START, &times[4]));
    assert_success(ask_time(task, CL_PROFILING_COMMAND_END, &times[6]));
    assert_success(ask_time(task, CL_PROFILING_COMMAND_COMPLETE, &times[7]));
    for (size_t i = 1; i < COUNT_OF(times); i++)
        assert_true(times[i - 1] <= times[i]);

    assert_status(ask_time(task, CL_EVENT_CONTEXT, times), CL_INVALID_VALUE);
    assert_success(clEnqueueMarker(session.queue, &untimed));
    assert_status(ask_time(untimed, CL_PROFILING_COMMAND_END, times),
                  CL_PROFILING_INFO_NOT_AVAILABLE);
    assert_message_has("CL_QUEUE_PROFILING_ENABLE");
    release_events(WAIT_LIST(gate, task, untimed));
    assert_success(clReleaseCommandQueue(queue));
}

static void release_and_count(cl_event event, cl_int status, void *count)
{
    if (status == CL_COMPLETE && clReleaseEvent(event) == CL_SUCCESS)
        count_up(count);
}

/* The sanitizers see it if a call goes on to use the event. */
static void a_callback_may_release_the_last_reference(void **state)
{
    (void)state;
    enum { ROUNDS = 200 };
    static atomic_uint count;
    for (unsigned round = 0; round < ROUNDS; round++) {
        cl_event event = create_user_event();
        if (round % 2)
            assert_success(clSetUserEventStatus(event, CL_COMPLETE));
        assert_success(clSetEventCallback(event, CL_COMPLETE, release_and_count, &count));
        if (round % 2 == 0)
            assert_success(clSetUserEventStatus(event, CL_COMPLETE));
        assert_true(await_count(&count, round + 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_user_event_is_set_once),
        cmocka_unit_test(a_failure_reaches_dependants_and_the_queue_stays_usable),
        cmocka_unit_test(a_blocking_command_reports_a_failed_wait),
        cmocka_unit_test(callbacks_come_in_order_and_get_the_error),
        cmocka_unit_test(callbacks_may_call_the_api),
        cmocka_unit_test(profiling_times_enclose_the_command),
        cmocka_unit_test(a_callback_may_release_the_last_reference),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
