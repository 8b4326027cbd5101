/* Command buffers: recording, replaying and updating. */
#include "tests/queues/tasks.h"

enum { ITEMS = 1 << 16 };

#define NO_SYNC_POINTS 0, NULL, NULL

static cl_kernel kernel;
static cl_mem values;
static cl_uint results[ITEMS];

static int set_up(void **state)
{
    session_open(state);
    kernel = build_kernel("kernel void fold(global uint *a, uint digit) {"
                          "  size_t i = get_global_id(0); a[i] = a[i] * 10 + digit; }",
                          NULL, "fold");
    return 0;
}

static int tear_down(void **state)
{
    assert_success(clReleaseKernel(kernel));
    return session_close(state);
}

static cl_command_buffer_khr create(cl_command_buffer_flags_khr flags)
{
    static const cl_uint zeros[ITEMS];
    values = create_buffer(sizeof zeros, zeros);
    cl_int error;
    const cl_command_buffer_properties_khr properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0};
    cl_command_buffer_khr buffer =
        EXTENSION(clCreateCommandBufferKHR)(1, &session.queue, properties, &error);
    assert_success(error);
    return buffer;
}

/* Releases the buffer, and reads what its runs leave. */
static void collect(cl_command_buffer_khr buffer)
{
    assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer));
    read_buffer(values, sizeof results, results);
    assert_success(clReleaseMemObject(values));
}

static cl_int record_launch(cl_command_buffer_khr buffer, cl_kernel launched, size_t items,
                            const cl_command_properties_khr *properties,
                            cl_mutable_command_khr *handle)
{
    return EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, properties, launched, 1, NULL, &items,
                                                NULL, NO_SYNC_POINTS, handle);
}

static cl_mutable_command_khr record_fold(cl_command_buffer_khr buffer, cl_uint digit, size_t items)
{
    cl_mutable_command_khr handle;
    SET_ARGUMENT(kernel, 0, values);
    SET_ARGUMENT(kernel, 1, digit);
    assert_success(record_launch(buffer, kernel, items, NULL, &handle));
    return handle;
}

static cl_int finalize(cl_command_buffer_khr buffer)
{
    return EXTENSION(clFinalizeCommandBufferKHR)(buffer);
}

static cl_int replay(cl_command_buffer_khr buffer, cl_event gate, cl_event *event)
{
    return EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, gate != NULL, gate ? &gate : NULL,
                                                event);
}

static cl_int update(cl_command_buffer_khr buffer, cl_uint count,
                     const cl_mutable_dispatch_config_khr *configs)
{
    const cl_command_buffer_update_type_khr types[2] = {0};
    const void *pointers[] = {configs, configs + count - 1};
    return EXTENSION(clUpdateMutableCommandsKHR)(buffer, count, types, pointers);
}

static void commands_replay_in_order_with_their_own_arguments(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer = create(0);
    cl_uint seven = 7;
    cl_sync_point_khr filled;
    assert_success(EXTENSION(clCommandFillBufferKHR)(buffer, NULL, NULL, values, &seven, 4, 0, 4, 0,
                                                     NULL, &filled, NULL));
    seven = 0;
    assert_success(
        EXTENSION(clCommandBarrierWithWaitListKHR)(buffer, NULL, NULL, 1, &filled, NULL, NULL));
    record_fold(buffer, 1, ITEMS);
    record_fold(buffer, 9, 0);
    record_fold(buffer, 2, 3);
    assert_success(EXTENSION(clCommandCopyBufferKHR)(buffer, NULL, NULL, values, values, 0, 4, 4,
                                                     NO_SYNC_POINTS, NULL));
    assert_success(finalize(buffer));
    cl_event event;
    assert_success(replay(buffer, NULL, NULL));
    assert_success(replay(buffer, NULL, &event));
    collect(buffer);
    const cl_uint expected[] = {712, 712, 1212, 11};
    assert_memory_equal(results, expected, sizeof expected);
    assert_int_equal(results[ITEMS - 1], 11);
    cl_command_type type;
    assert_success(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    assert_int_equal(type, CL_COMMAND_COMMAND_BUFFER_KHR);
    release_events(1, &event);
}

static void an_update_leaves_enqueued_runs_alone(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer =
        create(CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR);
    cl_mutable_command_khr handle = record_fold(buffer, 1, 2);
    assert_success(finalize(buffer));
    cl_event gate = create_user_event();
    assert_success(replay(buffer, gate, NULL));

    const cl_uint five = 5;
    const size_t offset = 1, size = 3;
    const cl_mutable_dispatch_arg_khr digit = {1, sizeof five, &five},
                                      bad = {2, sizeof five, &five};
    cl_mutable_dispatch_config_khr configs[] = {
        {handle, .global_work_offset = &offset, .global_work_size = &size},
        {handle, .num_args = 1, .arg_list = &bad},
    };
    assert_status(update(buffer, 2, configs), CL_INVALID_ARG_INDEX);
    assert_success(replay(buffer, NULL, NULL));
    configs[1].arg_list = &digit;
    assert_success(update(buffer, 2, configs));
    assert_success(replay(buffer, NULL, NULL));

    size_t reported;
    assert_success(EXTENSION(clGetMutableCommandInfoKHR)(
        handle, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, sizeof reported, &reported, NULL));
    assert_int_equal(reported, size);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    collect(buffer);
    const cl_uint expected[] = {11, 115, 5, 5, 0};
    assert_memory_equal(results, expected, sizeof expected);
    release_events(1, &gate);
}

static void arguments_may_come_after_finalizing(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer = create(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_kernel fresh = build_kernel("kernel void put(global uint *a) { *a = 3; }", NULL, "put");
    const cl_command_properties_khr fixed[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 0, 0};
    const cl_command_properties_khr open[] = {fixed[0], CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, 0};
    cl_mutable_command_khr handle;
    assert_status(record_launch(buffer, fresh, 1, fixed, NULL), CL_INVALID_KERNEL_ARGS);
    assert_success(record_launch(buffer, fresh, 1, open, &handle));
    assert_success(clReleaseKernel(fresh));
    assert_success(finalize(buffer));
    assert_status(replay(buffer, NULL, NULL), CL_INVALID_OPERATION);
    assert_message_has("unset argument");

    const size_t size = 2;
    const cl_mutable_dispatch_arg_khr argument = {0, sizeof(cl_mem), (const void *)&values};
    cl_mutable_dispatch_config_khr config = {handle, 1, .arg_list = &argument,
                                             .global_work_size = &size};
    assert_status(update(buffer, 1, &config), CL_INVALID_OPERATION);
    assert_message_has("global size");
    config.global_work_size = NULL;
    assert_success(update(buffer, 1, &config));
    assert_success(replay(buffer, NULL, NULL));
    collect(buffer);
    assert_int_equal(results[0], 3);
}

static void calls_out_of_turn_are_refused(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer = create(0);
    __typeof__(&clCommandBarrierWithWaitListKHR) barrier =
        EXTENSION(clCommandBarrierWithWaitListKHR);
    const cl_sync_point_khr unknown = 1;
    assert_status(barrier(buffer, NULL, NULL, 1, &unknown, NULL, NULL),
                  CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    assert_status(barrier(buffer, session.queue, NULL, NO_SYNC_POINTS, NULL),
                  CL_INVALID_COMMAND_QUEUE);
    assert_status(barrier(NULL, NULL, NULL, NO_SYNC_POINTS, NULL), CL_INVALID_COMMAND_BUFFER_KHR);
    assert_status(EXTENSION(clCommandCopyBufferKHR)(buffer, NULL, NULL, values, values, 0, 4, 8,
                                                    NO_SYNC_POINTS, NULL),
                  CL_MEM_COPY_OVERLAP);
    cl_mutable_dispatch_config_khr config = {.command = record_fold(buffer, 1, 1)};
    assert_status(replay(buffer, NULL, NULL), CL_INVALID_OPERATION);
    assert_success(finalize(buffer));
    assert_status(finalize(buffer), CL_INVALID_OPERATION);
    assert_status(barrier(buffer, NULL, NULL, NO_SYNC_POINTS, NULL), CL_INVALID_OPERATION);
    assert_status(update(buffer, 1, &config), CL_INVALID_OPERATION);
    collect(buffer);
    assert_int_equal(results[0], 0);
}

#define RECORD(command, buffer, ...)                                                               \
    assert_success(EXTENSION(command)(buffer, NULL, NULL, __VA_ARGS__, NO_SYNC_POINTS, NULL))

static void images_rectangles_and_pointers_are_recorded(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer = create(0);
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
    const cl_image_desc row = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 4};
    cl_mem image = clCreateImage(session.context, 0, &format, &row, NULL, NULL);
    cl_uint *shared = clSVMAlloc(session.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0),
            copied[2] = {0};
    const size_t at[][3] = {{0}, {1}, {2}, {3}, {4}}, pixel[] = {1, 1, 1}, all[] = {4, 1, 1};
    const cl_uint sevens[] = {7, 7, 7, 7};
    record_fold(buffer, 3, 1);
    RECORD(clCommandFillImageKHR, buffer, image, sevens, at[0], all);
    RECORD(clCommandCopyBufferToImageKHR, buffer, values, image, 0, at[1], pixel);
    RECORD(clCommandCopyImageKHR, buffer, image, image, at[1], at[3], pixel);
    RECORD(clCommandCopyImageToBufferKHR, buffer, image, values, at[0], all, 4);
    RECORD(clCommandCopyBufferRectKHR, buffer, values, values, at[4], (size_t[]){0, 5, 0},
           (size_t[]){4, 1, 1}, 4, 0, 4, 0);
    RECORD(clCommandSVMMemFillKHR, buffer, shared, sevens, 4, 8);
    RECORD(clCommandSVMMemcpyKHR, buffer, copied, shared, 8);
    assert_success(clReleaseMemObject(image));
    assert_success(finalize(buffer));
    assert_success(clFinish(session.queue));
    assert_int_equal(copied[0], 0);

    assert_success(replay(buffer, NULL, NULL));
    collect(buffer);
    const cl_uint expected[] = {3, 7, 3, 7, 3, 7, 0};
    assert_memory_equal(results, expected, sizeof expected);
    assert_memory_equal(copied, sevens, sizeof copied);
    clSVMFree(session.context, shared);
}

static void an_update_takes_a_pointer_and_another_queue_replays(void **state)
{
    (void)state;
    cl_command_buffer_khr buffer = create(CL_COMMAND_BUFFER_MUTABLE_KHR);
    cl_mutable_command_khr handle = record_fold(buffer, 4, 1);
    assert_success(finalize(buffer));
    cl_uint own = 2, *pointer = &own;
    const cl_mutable_dispatch_arg_khr argument = {0, 0, pointer};
    const cl_mutable_dispatch_exec_info_khr info = {CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof pointer,
                                                    &pointer};
    const cl_mutable_dispatch_config_khr config = {handle, .num_svm_args = 1, .num_exec_infos = 1,
                                                   .arg_svm_list = &argument,
                                                   .exec_info_list = &info};
    assert_success(update(buffer, 1, &config));
    cl_command_queue other = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    assert_success(EXTENSION(clEnqueueCommandBufferKHR)(1, &other, buffer, NO_WAIT_LIST, NULL));
    assert_success(clFinish(other));
    assert_success(clReleaseCommandQueue(other));
    collect(buffer);
    assert_int_equal(own, 24);
    assert_int_equal(results[0], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_replay_in_order_with_their_own_arguments),
        cmocka_unit_test(an_update_leaves_enqueued_runs_alone),
        cmocka_unit_test(arguments_may_come_after_finalizing),
        cmocka_unit_test(calls_out_of_turn_are_refused),
        cmocka_unit_test(images_rectangles_and_pointers_are_recorded),
        cmocka_unit_test(an_update_takes_a_pointer_and_another_queue_replays),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
