/* What SYCL's compilers and runtimes ask of a driver. */
#include "tests/programs/building.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_program built_module(const char *path)
{
    skip_on_an_old_translator();
    cl_program program = program_of_module(path);
    assert_success(try_build(program, NULL));
    return program;
}

static void group_instructions_give_their_values(void **state)
{
    (void)state;
    const cl_uint expected[][4] = {
        {16, 16, 16, 16}, {7, 7, 7, 7},   {0, 7, 7, 7},
        {7, 0, 7, 0},     {1, 2, 4, 8},   {7, 2, 7, 2},
        {2, 7, 7, 7},     {3, 9, 27, 81}, {16 << 16, 16 << 16, 9 << 16 | 3, 81 << 16 | 27},
    };
    cl_uint results[COUNT_OF(expected)][4] = {0};
    cl_program program = built_module(MODULE("groups"));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem out = create_buffer(sizeof results, results);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, 4, 4);
    read_buffer(out, sizeof results, results);
    assert_memory_equal(results, expected, sizeof expected);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
}

/* Runs a kernel of one work-item on a word. Returns the first error. */
static cl_int run_on(cl_program program, const char *name, cl_uint *word)
{
    const size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    assert_success(clSetKernelArgSVMPointer(kernel, 0, word));
    cl_int status =
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    assert_success(clReleaseKernel(kernel));
    return status ? status : clFinish(session.queue);
}

static void a_kernel_with_a_fault_fails_only_itself(void **state)
{
    (void)state;
    cl_program program = built_module(MODULE("sycl"));
    assert_non_null(strstr(build_log(program), "lacks: 'absent' is used but not defined"));
    program = reloaded(program);
    assert_success(try_build(program, NULL));
    assert_status(run_on(program, "lacks", &(cl_uint){0}), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_message_has("'absent' is used but not defined");
    assert_status(run_on(program, "recurs", &(cl_uint){0}), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_message_has("'again' calls itself");
    assert_int_equal(result_of(program), 10);
    assert_success(clReleaseProgram(program));
    assert_status(try_source("void f(void); kernel void a() { f(); } kernel void b() {}", NULL),
                  CL_BUILD_PROGRAM_FAILURE);
}

static void a_failed_assertion_is_reported_and_ends_its_launch(void **state)
{
    (void)state;
    cl_program program = built_module(MODULE("sycl"));
    FILE *errors = tmpfile();
    assert_non_null(errors);
    int saved = dup(STDERR_FILENO);
    assert_true(saved >= 0);
    cl_uint bad = 5, good = 4;
    dup2(fileno(errors), STDERR_FILENO);
    cl_int failed = run_on(program, "asserts", &bad), passed = run_on(program, "asserts", &good);
    dup2(saved, STDERR_FILENO);
    close(saved);
    assert_status(failed, CL_OUT_OF_RESOURCES);
    assert_int_equal(bad, 5);
    assert_success(passed);
    assert_int_equal(good, 2);
    char text[4096] = {0};
    assert_true(pread(fileno(errors), text, sizeof text - 1, 0) > 0);
    fclose(errors);
    assert_non_null(
        strstr(text, "x:77: x: global id: [3,3,3], local id: [3,3,3] Assertion `x` failed.\n"));
    assert_success(clReleaseProgram(program));
}

static cl_int read_variable(cl_program program, const char *name, size_t offset, cl_uint *value)
{
    return EXTENSION(clEnqueueReadGlobalVariableINTEL)(session.queue, program, name, CL_TRUE,
                                                       sizeof *value, offset, value, 0, NULL, NULL);
}

static void the_host_reaches_variables_by_their_names(void **state)
{
    (void)state;
    cl_program program = reloaded(built_module(MODULE("sycl")));
    assert_success(try_build(program, NULL));
    cl_uint value = 0, factor = 7;
    assert_success(read_variable(program, "_Z7counter", 0, &value));
    assert_int_equal(value, 5);
    assert_success(EXTENSION(clEnqueueWriteGlobalVariableINTEL)(
        session.queue, program, "unique____hidden", CL_FALSE, 4, 0, &factor, 0, NULL, NULL));
    assert_int_equal(result_of(program), 35);
    assert_success(read_variable(program, "counter", 0, &value));
    assert_int_equal(value, 35);
    assert_status(read_variable(program, "hidden", 0, &value), CL_INVALID_ARG_VALUE);
    assert_status(read_variable(program, "counter", 1, &value), CL_INVALID_VALUE);
    assert_status(read_variable(program, NULL, 0, &value), CL_INVALID_VALUE);
    assert_status(read_variable(program, "counter", 0, NULL), CL_INVALID_VALUE);
    assert_success(clReleaseProgram(program));
}

static void a_variable_of_source_has_a_pointer_and_outlives_its_program(void **state)
{
    (void)state;
    cl_uint value = 0;
    cl_program program = program_of("global char tag = 1; global uint table[3] = {4, 5, 6};");
    assert_status(read_variable(program, "table", 0, &value), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_success(try_build(program, "-cl-std=CL2.0"));
    size_t size = 0;
    void *table = NULL;
    assert_success(EXTENSION(clGetDeviceGlobalVariablePointerINTEL)(session.device, program,
                                                                    "table", &size, &table));
    assert_int_equal(size, 12);
    assert_int_equal(((const cl_uint *)table)[1], 5);
    cl_event gate = clCreateUserEvent(session.context, NULL);
    assert_success(EXTENSION(clEnqueueReadGlobalVariableINTEL)(
        session.queue, program, "table", CL_FALSE, 4, 8, &value, 1, &gate, NULL));
    assert_success(clReleaseProgram(program));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(session.queue));
    assert_int_equal(value, 6);
    assert_success(clReleaseEvent(gate));
}

static void intels_options_are_taken(void **state)
{
    (void)state;
    assert_int_equal(result_of_source("kernel void k(global int *out) { *out = sizeof __FILE__; }",
                                      "-profiling -s \"my kernel.cl\""),
                     sizeof "my kernel.cl");
    assert_status(try_source("", "-s"), CL_INVALID_BUILD_OPTIONS);
    assert_status(try_source("", "-std=c99"), CL_INVALID_BUILD_OPTIONS);
}

static void a_group_has_two_mebibytes_of_local_memory(void **state)
{
    (void)state;
    assert_int_equal(result_of_source("kernel void k(global int *out) {"
                                      "    volatile local int cells[1 << 19];"
                                      "    cells[*out] = 2, cells[(1 << 19) - 1] = 3;"
                                      "    *out = cells[0] * cells[(1 << 19) - 1 - *out]; }",
                                      NULL),
                     6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(group_instructions_give_their_values),
        cmocka_unit_test(a_kernel_with_a_fault_fails_only_itself),
        cmocka_unit_test(a_failed_assertion_is_reported_and_ends_its_launch),
        cmocka_unit_test(the_host_reaches_variables_by_their_names),
        cmocka_unit_test(a_variable_of_source_has_a_pointer_and_outlives_its_program),
        cmocka_unit_test(intels_options_are_taken),
        cmocka_unit_test(a_group_has_two_mebibytes_of_local_memory),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
