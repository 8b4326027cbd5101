/* The platform, the device's answers, contexts, and what any call makes of a bad handle. */
#include "tests/support/probes.h"
#include "tests/support/session.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 256 };

static cl_ulong device_number(cl_device_info name)
{
    cl_ulong value = 0;
    assert_success(clGetDeviceInfo(session.device, name, sizeof value, &value, NULL));
    return value;
}

static void no_dispatch_slot_is_null(void **state)
{
    (void)state;
    void *const *slots = *(void *const *const *)session.platform;
    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof(void *); i++)
        assert_non_null(slots[i]);
}

static void unsupported_functions_refuse(void **state)
{
    (void)state;
    cl_int error = CL_SUCCESS;
    assert_null(clCreateFromGLBuffer(session.context, 0, 1, &error));
    assert_status(error, CL_INVALID_OPERATION);
    error = CL_SUCCESS;
    assert_null(clCreateFromGLTexture(session.context, 0, 1, 0, 1, &error));
    assert_status(error, CL_INVALID_OPERATION);
    assert_status(clEnqueueAcquireGLObjects(session.queue, 0, NULL, 0, NULL, NULL),
                  CL_INVALID_OPERATION);
    cl_program program =
        clCreateProgramWithSource(session.context, 1, (const char *[]){" "}, NULL, NULL);
    assert_status(clSetProgramReleaseCallback(program, NULL, NULL), CL_INVALID_OPERATION);
    assert_success(clReleaseProgram(program));
    assert_null(clGetExtensionFunctionAddressForPlatform(session.platform, "clNoSuchFunctionWEFT"));
}

static void only_cpu_types_find_the_device(void **state)
{
    (void)state;
    static const struct {
        cl_device_type type;
        cl_int status;
    } cases[] = {
        {CL_DEVICE_TYPE_ALL, CL_SUCCESS},
        {CL_DEVICE_TYPE_DEFAULT, CL_SUCCESS},
        {CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, CL_SUCCESS},
        {CL_DEVICE_TYPE_GPU, CL_DEVICE_NOT_FOUND},
        {0, CL_INVALID_DEVICE_TYPE},
        {1 << 20, CL_INVALID_DEVICE_TYPE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_uint count = 7;
        assert_status(clGetDeviceIDs(session.platform, cases[i].type, 0, NULL, &count),
                      cases[i].status);
        assert_int_equal(count, cases[i].status == CL_SUCCESS);
    }
}

static void every_core_query_has_an_answer_of_its_stated_size(void **state)
{
    (void)state;
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         name++) {
        if (name == 0x105F)
            continue; /* not assigned */
        static unsigned char answer[16384];
        size_t size;
        memset(answer, 0xA5, sizeof answer);
        assert_success(clGetDeviceInfo(session.device, name, 0, NULL, &size));
        assert_in_range(size, 0, sizeof answer - 1);
        assert_success(clGetDeviceInfo(session.device, name, size, answer, NULL));
        assert_int_equal(answer[size], 0xA5);
        if (size)
            assert_status(clGetDeviceInfo(session.device, name, size - 1, answer, NULL),
                          CL_INVALID_VALUE);
    }
    assert_status(clGetDeviceInfo(session.device, 0x4000 /* another vendor's */, 0, NULL, NULL),
                  CL_INVALID_VALUE);
}

static void hardware_answers_agree_with_the_system(void **state)
{
    (void)state;
    cl_ulong memory = device_number(CL_DEVICE_GLOBAL_MEM_SIZE);
    assert_in_range(memory, 1 << 26, physical_bytes());
    assert_in_range(device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE), memory / 4, memory);
    assert_true(device_number(CL_DEVICE_MAX_COMPUTE_UNITS) >= 1);
    assert_in_range(device_number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT), 4, 16);
    assert_int_equal(device_number(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT),
                     2 * device_number(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE));
    size_t line = cache_line_bytes();
    if (line > 0)
        assert_int_equal(device_number(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), line);
}

static void both_lists_of_extensions_agree(void **state)
{
    (void)state;
    static cl_name_version list[128];
    static char names[8192], joined[8192];
    size_t size, length = 0;
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_EXTENSIONS, sizeof names, names, NULL));
    assert_success(clGetDeviceInfo(session.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list,
                                   list, &size));
    for (size_t i = 0; i < size / sizeof *list; i++)
        length += (size_t)snprintf(joined + length, sizeof joined - length, i ? " %s" : "%s",
                                   list[i].name);
    assert_string_equal(names, joined);
    assert_non_null(strstr(names, "cl_khr_fp64"));
}

static void uuids_are_well_formed_and_differ(void **state)
{
    (void)state;
    cl_uchar device[CL_UUID_SIZE_KHR], driver[CL_UUID_SIZE_KHR];
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_UUID_KHR, sizeof device, device, NULL));
    assert_success(
        clGetDeviceInfo(session.device, CL_DRIVER_UUID_KHR, sizeof driver, driver, NULL));
    assert_memory_not_equal(device, driver, sizeof device);
    assert_int_equal(device[6] >> 4, 8);
    assert_int_equal(device[8] >> 6, 2);
}

static void a_context_keeps_its_properties_and_each_device_once(void **state)
{
    (void)state;
    cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)session.platform,
                                     CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0},
                          kept[8];
    cl_device_id twice[] = {session.device, session.device};
    cl_int error;
    cl_context context = clCreateContext(given, 2, twice, NULL, NULL, &error);
    assert_success(error);
    size_t size;
    assert_success(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof kept, kept, &size));
    assert_int_equal(size, sizeof given);
    assert_memory_equal(kept, given, sizeof given);
    assert_success(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &size));
    assert_int_equal(size, sizeof(cl_device_id));
    assert_success(clReleaseContext(context));

    given[3] = 2;
    assert_null(clCreateContext(given, 1, twice, NULL, NULL, &error));
    assert_status(error, CL_INVALID_PROPERTY);
    given[2] = given[0], given[3] = given[1];
    assert_null(clCreateContextFromType(given, CL_DEVICE_TYPE_CPU, NULL, NULL, &error));
    assert_status(error, CL_INVALID_PROPERTY);
    assert_null(clCreateContext(NULL, 1, twice, NULL, &error, &error));
    assert_status(error, CL_INVALID_VALUE);
}

static char endings[8];

static void note_context(cl_context context, void *letter)
{
    (void)context;
    endings[strlen(endings)] = *(char *)letter;
}

static void note_memory(cl_mem memory, void *letter)
{
    (void)memory;
    note_context(NULL, letter);
}

static void objects_outlive_their_users_and_end_newest_callback_first(void **state)
{
    (void)state;
    cl_context context = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(context, 0, 256, NULL, NULL);
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){128, 8}, NULL);
    assert_success(clSetContextDestructorCallback(context, note_context, "e"));
    assert_success(clSetContextDestructorCallback(context, note_context, "d"));
    assert_success(clSetMemObjectDestructorCallback(buffer, note_memory, "c"));
    assert_success(clSetMemObjectDestructorCallback(buffer, note_memory, "b"));
    assert_success(clSetMemObjectDestructorCallback(part, note_memory, "a"));
    assert_success(clReleaseContext(context));
    assert_success(clReleaseMemObject(buffer));
    assert_string_equal(endings, "");
    assert_success(clReleaseMemObject(part));
    assert_string_equal(endings, "abcde");
}

static void a_handle_of_another_kind_gets_the_expected_kinds_code(void **state)
{
    (void)state;
    void *wrong = session.platform;
    assert_status(clRetainDevice(wrong), CL_INVALID_DEVICE);
    assert_status(clRetainContext(wrong), CL_INVALID_CONTEXT);
    assert_status(clFinish(wrong), CL_INVALID_COMMAND_QUEUE);
    assert_status(clRetainEvent(wrong), CL_INVALID_EVENT);
    assert_status(clReleaseMemObject(wrong), CL_INVALID_MEM_OBJECT);
    assert_status(clReleaseSampler(wrong), CL_INVALID_SAMPLER);
    assert_status(clReleaseProgram(wrong), CL_INVALID_PROGRAM);
    assert_status(clReleaseKernel(wrong), CL_INVALID_KERNEL);
    assert_status(clGetPlatformInfo((void *)session.device, CL_PLATFORM_NAME, 0, NULL, NULL),
                  CL_INVALID_PLATFORM);

    char byte;
    assert_status(clEnqueueReadBuffer(session.queue, wrong, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
                  CL_INVALID_MEM_OBJECT);
    assert_message_has("CL_INVALID_MEM_OBJECT: expected a memory object");
    assert_message_has("is a platform");
    assert_status(clEnqueueReadBuffer(session.queue, NULL, CL_TRUE, 0, 1, &byte, 0, NULL, NULL),
                  CL_INVALID_MEM_OBJECT);
    assert_message_has("NULL");
}

static void a_device_among_the_later_arguments_is_checked(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k() {}", NULL, "k");
    cl_program program;
    assert_success(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    cl_device_id wrong = (cl_device_id)session.context;
    const cl_int statuses[] = {
        clGetKernelWorkGroupInfo(kernel, wrong, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL),
        clGetKernelSubGroupInfo(kernel, wrong, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, 0, NULL,
                                NULL),
        clGetProgramBuildInfo(program, wrong, CL_PROGRAM_BUILD_LOG, 0, NULL, NULL),
        clBuildProgram(program, 1, &wrong, NULL, NULL, NULL),
        clSetDefaultDeviceCommandQueue(session.context, wrong, session.queue),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_status(statuses[i], CL_INVALID_DEVICE);
    assert_success(clReleaseKernel(kernel));
}

static void fail_again(cl_program program, void *message)
{
    clGetProgramInfo(program, 0, 0, NULL, NULL);
    snprintf(message, MESSAGE_BYTES, "%s", last_message());
}

static void a_message_names_the_call_that_the_application_made(void **state)
{
    (void)state;
#define ASSERT_NAMED(function, name, ...)                                                          \
    (function(__VA_ARGS__), assert_message_has("(in " name ")"))
#define ASSERT_CORE(call, ...) ASSERT_NAMED(call, #call, __VA_ARGS__)
#define ASSERT_EXTENSION(call, ...) ASSERT_NAMED(EXTENSION(call), #call, __VA_ARGS__)
    ASSERT_CORE(clCreateBuffer, session.context, 0, 0, NULL, NULL);
    ASSERT_CORE(clCreateBufferWithProperties, session.context, NULL, 0, 0, NULL, NULL);
    ASSERT_CORE(clEnqueueTask, session.queue, NULL, 0, NULL, NULL);
    ASSERT_CORE(clEnqueueMarker, session.queue, NULL);
    ASSERT_CORE(clEnqueueBarrierWithWaitList, session.queue, 1, NULL, NULL);
    ASSERT_CORE(clSVMFree, session.context, &session);
    ASSERT_EXTENSION(clMemFreeINTEL, session.context, &session);
    cl_command_buffer_khr buffer =
        EXTENSION(clCreateCommandBufferKHR)(1, &session.queue, NULL, NULL);
    ASSERT_EXTENSION(clCommandCopyBufferKHR, buffer, NULL, NULL, NULL, NULL, 0, 0, 1, 0, NULL, NULL,
                     NULL);
    assert_success(EXTENSION(clReleaseCommandBufferKHR)(buffer));

    char inner[MESSAGE_BYTES] = "";
    cl_program program =
        clCreateProgramWithSource(session.context, 1, (const char *[]){" "}, NULL, NULL);
    assert_status(clBuildProgram(program, 0, NULL, "-unknown", fail_again, inner),
                  CL_INVALID_BUILD_OPTIONS);
    assert_non_null(strstr(inner, "(in clGetProgramInfo)"));
    assert_success(clReleaseProgram(program));
}

static void what_opencl_3_1_adds_is_there_as_extensions(void **state)
{
    (void)state;
    static const char *const wanted[] = {
        "cl_khr_device_uuid ",
        "cl_khr_suggested_local_work_size ",
        "cl_khr_extended_bit_ops ",
        "cl_khr_integer_dot_product ",
        "cl_khr_subgroup_extended_types ",
        "cl_khr_subgroup_rotate ",
        "cl_khr_subgroup_shuffle ",
        "cl_khr_subgroup_shuffle_relative ",
        "cl_khr_kernel_clock ",
        "cl_khr_create_command_queue ",
        "cl_khr_extended_versioning ",
        "cl_ext_cxx_for_opencl ",
    };
    static char names[8192];
    size_t size;
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_EXTENSIONS, sizeof names - 1, names, &size));
    names[size - 1] = ' ';
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (!strstr(names, wanted[i]))
            fail_msg("%sis missing", wanted[i]);
    assert_int_equal(device_number(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR),
                     device_number(CL_DEVICE_NUMERIC_VERSION_KHR));
    assert_int_equal(device_number(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT),
                     CL_MAKE_VERSION(1, 0, 0));
    assert_true(device_number(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR) &
                CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR);

    const cl_queue_properties_khr given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    cl_command_queue queue = EXTENSION(clCreateCommandQueueWithPropertiesKHR)(
        session.context, session.device, given, NULL);
    cl_command_queue_properties bits;
    assert_success(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof bits, &bits, NULL));
    assert_int_equal(bits, CL_QUEUE_PROFILING_ENABLE);
    assert_success(clReleaseCommandQueue(queue));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_dispatch_slot_is_null),
        cmocka_unit_test(unsupported_functions_refuse),
        cmocka_unit_test(only_cpu_types_find_the_device),
        cmocka_unit_test(every_core_query_has_an_answer_of_its_stated_size),
        cmocka_unit_test(hardware_answers_agree_with_the_system),
        cmocka_unit_test(both_lists_of_extensions_agree),
        cmocka_unit_test(uuids_are_well_formed_and_differ),
        cmocka_unit_test(a_context_keeps_its_properties_and_each_device_once),
        cmocka_unit_test(objects_outlive_their_users_and_end_newest_callback_first),
        cmocka_unit_test(a_handle_of_another_kind_gets_the_expected_kinds_code),
        cmocka_unit_test(a_device_among_the_later_arguments_is_checked),
        cmocka_unit_test(a_message_names_the_call_that_the_application_made),
        cmocka_unit_test(what_opencl_3_1_adds_is_there_as_extensions),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
