/* Kernel objects: their arguments, their queries and their program's variables. */
#include "tests/programs/building.h"

static const char described[] =
    "__attribute__((reqd_work_group_size(5, 8, 1), vec_type_hint(uchar4), "
    "intel_reqd_sub_group_size(16)))"
    "kernel void k(global const volatile float *restrict a, local int *b, ushort c, write_only "
    "image2d_t d,"
    "              sampler_t e) { local int t[25]; t[c] = *a; *b = t[0]; }";

#define QUERY(type, function, ...)                                                                 \
    __extension__({                                                                                \
        type answer;                                                                               \
        assert_success(function(__VA_ARGS__, sizeof answer, &answer, NULL));                       \
        answer;                                                                                    \
    })

static void arguments_are_described(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(described, NULL, "k");
    char text[128];
    assert_success(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    assert_string_equal(
        text, "vec_type_hint(uchar4) reqd_work_group_size(5,8,1) intel_reqd_sub_group_size(16)");
    assert_success(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "float*");
    assert_success(clGetKernelArgInfo(kernel, 4, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    assert_string_equal(text, "e");
    assert_int_equal(
        QUERY(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
        CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT);
    assert_int_equal(QUERY(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                     CL_KERNEL_ARG_ADDRESS_LOCAL);
    assert_int_equal(QUERY(cl_uint, clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_ACCESS_QUALIFIER),
                     CL_KERNEL_ARG_ACCESS_WRITE_ONLY);
    assert_status(clGetKernelArgInfo(kernel, 5, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
                  CL_INVALID_ARG_INDEX);
    assert_success(clSetKernelArg(kernel, 1, 28, NULL));
    assert_int_equal(
        QUERY(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 128);
    assert_int_equal(
        QUERY(size_t, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_WORK_GROUP_SIZE), 40);
    assert_int_equal(
        QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL),
        3);
    assert_success(clReleaseKernel(kernel));
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(described, NULL, "k");
    cl_mem buffer = create_buffer(4, NULL);
    int number = 0;
    assert_status(clSetKernelArg(kernel, 5, sizeof number, &number), CL_INVALID_ARG_INDEX);
    assert_status(clSetKernelArg(kernel, 0, sizeof number, &number), CL_INVALID_ARG_SIZE);
    assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&kernel),
                  CL_INVALID_MEM_OBJECT);
    assert_status(clSetKernelArg(kernel, 1, sizeof number, &number), CL_INVALID_ARG_VALUE);
    assert_status(clSetKernelArg(kernel, 2, 2, NULL), CL_INVALID_ARG_VALUE);
    assert_status(clSetKernelArg(kernel, 2, sizeof number, &number), CL_INVALID_ARG_SIZE);
    assert_message_has("argument 2 (c) of kernel 'k' has 2 bytes, but arg_size is 4");
    assert_status(clSetKernelArg(kernel, 3, sizeof(cl_mem), (void *)&buffer),
                  CL_INVALID_MEM_OBJECT);
    assert_status(clSetKernelArg(kernel, 3, sizeof(cl_mem), NULL), CL_INVALID_MEM_OBJECT);
    assert_status(clSetKernelArg(kernel, 4, sizeof(cl_mem), (void *)&buffer), CL_INVALID_SAMPLER);
    assert_status(clSetKernelArgSVMPointer(kernel, 2, &number), CL_INVALID_ARG_VALUE);
    assert_success(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    assert_status(clEnqueueTask(session.queue, kernel, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
    assert_message_has("argument 1 (b) of kernel 'k' is not set");
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseKernel(kernel));
}

static void values_of_every_shape_arrive(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "typedef struct { char c; int many[1000]; } large;"
        "kernel void k(char a, double16 b, short3 c, large d, local char *e, local char *f,"
        "              global int *none, global long *out) {"
        "    *e = a; *f = 2; d.many[a] += 1;"
        "    out[0] = *e + *f + b.sf + c.z + d.many[999] + d.many[1] + !none;"
        "    out[1] = (size_t)e % 128 + (size_t)f % 128; }",
        NULL, "k");
    struct {
        cl_char c;
        cl_int many[1000];
    } large = {.many[999] = 4000};
    cl_char a = 1;
    cl_double16 b = {.s[15] = 20};
    cl_short3 c = {.s[2] = 300};
    cl_long results[2];
    cl_mem none = NULL, out = create_buffer(sizeof results, NULL);
    SET_ARGUMENT(kernel, 0, a);
    SET_ARGUMENT(kernel, 1, b);
    SET_ARGUMENT(kernel, 2, c);
    SET_ARGUMENT(kernel, 3, large);
    assert_success(clSetKernelArg(kernel, 4, 1, NULL));
    assert_success(clSetKernelArg(kernel, 5, 1, NULL));
    SET_ARGUMENT(kernel, 6, none);
    SET_ARGUMENT(kernel, 7, out);
    for (int repeat = 0; repeat < 2; repeat++) {
        launch_1d(kernel, 1, 1);
        read_buffer(out, sizeof results, results);
        assert_int_equal(results[0], 4325);
        assert_int_equal(results[1], 0);
    }
    assert_success(clSetKernelArg(kernel, 5, SIZE_MAX, NULL));
    assert_status(clEnqueueTask(session.queue, kernel, 0, NULL, NULL), CL_OUT_OF_RESOURCES);
    assert_message_has("local memory");
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

/* The launch must hold its own arguments, its buffers and its code. */
static void a_launch_outlives_all_that_made_it(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "kernel void k(global int *out, global int *in, int n) { *out += *in * n; }", NULL, "k");
    int result = 0, factor = 2;
    cl_mem out = create_buffer(sizeof result, &result), in = create_buffer(sizeof(int), &(int){5});
    cl_event gate = clCreateUserEvent(session.context, NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, factor);
    cl_kernel clone = clCloneKernel(kernel, NULL);
    factor = 20;
    SET_ARGUMENT(kernel, 2, factor);
    assert_success(clEnqueueTask(session.queue, kernel, 1, &gate, NULL));
    factor = 200;
    SET_ARGUMENT(kernel, 2, factor);
    assert_success(clEnqueueTask(session.queue, clone, 0, NULL, NULL));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseKernel(clone));
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseProgram(program_of("")));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(out, sizeof result, &result);
    assert_int_equal(result, 110);
    assert_success(clReleaseEvent(gate));
    assert_success(clReleaseMemObject(out));
}

static void one_buffer_may_be_two_arguments(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "kernel void k(global int *a, global const int *b) { *a = 1; *a += *b; }", NULL, "k");
    cl_mem buffers[] = {create_buffer(sizeof(int), NULL), create_buffer(sizeof(int), &(int){5})};
    SET_ARGUMENT(kernel, 0, buffers[0]);
    for (int round = 1; round < 5; round++) {
        int result;
        SET_ARGUMENT(kernel, 1, buffers[round % 2]);
        launch_1d(kernel, 1, 0);
        read_buffer(buffers[0], sizeof result, &result);
        assert_int_equal(result, round % 2 ? 6 : 2);
    }
    assert_success(clReleaseMemObject(buffers[0]));
    assert_success(clReleaseMemObject(buffers[1]));
    assert_success(clReleaseKernel(kernel));
}

static void variables_are_shared_by_variants_but_not_by_programs(void **state)
{
    (void)state;
    const char *source = "global int counts[2] = {0, 10}; global int *global count = counts + 1;"
                         "kernel void add(void) { if (!get_local_id(0)) ++*count; }"
                         "kernel void k(global int *out) { *out = counts[1]; }";
    cl_program first = build_program(source, "-cl-std=CL2.0");
    cl_program second = build_program(source, "-cl-std=CL2.0");
    cl_kernel add = clCreateKernel(first, "add", NULL);
    for (size_t size = 1; size <= 6; size++)
        launch_1d(add, size, size);
    assert_int_equal(result_of(first), 16);
    assert_int_equal(result_of(second), 10);
    assert_in_range(QUERY(size_t, clGetProgramBuildInfo, first, session.device,
                          CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
                    16, 512);
    assert_success(clReleaseKernel(add));
    assert_success(clReleaseProgram(first));
    assert_success(clReleaseProgram(second));
}

static int result_on(cl_context context, cl_device_id device, cl_kernel kernel)
{
    int result = 0;
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    assert_success(clSetKernelArgSVMPointer(kernel, 0, &result));
    assert_success(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    assert_success(clFinish(queue));
    assert_success(clReleaseCommandQueue(queue));
    return result;
}

static void each_device_has_its_own_build_and_variables(void **state)
{
    (void)state;
    const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id devices[4] = {session.device};
    for (size_t i = 1; i < COUNT_OF(devices); i++)
        if (clCreateSubDevices(session.device, one_unit, 1, &devices[i], NULL) != CL_SUCCESS)
            skip(); /* a machine with one CPU, or the OpenMP executor */
    cl_context context = clCreateContext(NULL, COUNT_OF(devices), devices, NULL, NULL, NULL);
    const char *source =
        "global int count = FIRST; kernel void k(global int *out) { *out = count++; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    assert_success(clBuildProgram(program, 2, devices, "-cl-std=CL3.0 -DFIRST=10", NULL, NULL));
    assert_success(clBuildProgram(program, 1, &devices[2], "-cl-std=CL3.0 -DFIRST=20", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(result_on(context, devices[0], kernel), 10 + round);
        assert_int_equal(result_on(context, devices[1], kernel), 10 + round);
        assert_int_equal(result_on(context, devices[2], kernel), 20 + round);
    }
    /* A sub-device with no build of its own uses its parent's. */
    assert_int_equal(result_on(context, devices[3], kernel), 12);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
    assert_success(clReleaseContext(context));
    for (size_t i = 1; i < COUNT_OF(devices); i++)
        assert_success(clReleaseDevice(devices[i]));
}

static void sub_group_queries_agree_with_kernels(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global ulong *out) { out[0] = "
                                    "get_max_sub_group_size(); out[1] = get_num_sub_groups(); }",
                                    "-cl-std=CL3.0", "k");
    cl_ulong seen[2];
    cl_mem out = create_buffer(sizeof seen, NULL);
    SET_ARGUMENT(kernel, 0, out);
    const size_t three = 3;
    const size_t sizes[] = {1, 40,
                            QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                                  CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, sizeof three, &three)};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        launch_1d(kernel, sizes[i], sizes[i]);
        read_buffer(out, sizeof seen, seen);
        assert_int_equal(seen[0], QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                                        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof(size_t),
                                        &sizes[i]));
        assert_int_equal(seen[1],
                         QUERY(size_t, clGetKernelSubGroupInfo, kernel, NULL,
                               CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof(size_t), &sizes[i]));
    }
    assert_int_equal(seen[1], three);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void const_may_be_cast_away_from_a_buffer_passed_twice(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global const int *a, global const int *b) {"
                                    "    global int *written = (global int *)a;"
                                    "    int before = *b; *written = 7; *written = *b + before; }",
                                    NULL, "k");
    cl_int value = 1;
    cl_mem buffer = create_buffer(sizeof value, &value);
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, buffer);
    launch_1d(kernel, 1, 1);
    read_buffer(buffer, sizeof value, &value);
    assert_int_equal(value, 8);
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_are_described),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(values_of_every_shape_arrive),
        cmocka_unit_test(a_launch_outlives_all_that_made_it),
        cmocka_unit_test(one_buffer_may_be_two_arguments),
        cmocka_unit_test(variables_are_shared_by_variants_but_not_by_programs),
        cmocka_unit_test(each_device_has_its_own_build_and_variables),
        cmocka_unit_test(sub_group_queries_agree_with_kernels),
        cmocka_unit_test(const_may_be_cast_away_from_a_buffer_passed_twice),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
