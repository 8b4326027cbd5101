/* Programs from SPIR-V. */
#include "tests/programs/building.h"

#include <stdlib.h>
#include <string.h>

#define MODULE(name) WEFT_BUILD_FOLDER "/tests/programs/" name ".spv"

enum { ITEMS = 256 };

static char versions[128];

static int open_with_spirv(void **state)
{
    session_open(state);
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL));
    if (!strstr(versions, "SPIR-V_1.2"))
        fail_msg("llvm-spirv or spirv-val is not installed: run scripts/setup");
    return 0;
}

/* Those that stop at SPIR-V 1.3 also lack instructions that Clang 22 and these tests use. */
static void skip_on_an_old_translator(void)
{
    if (!strstr(versions, "SPIR-V_1.4"))
        skip();
}

static cl_program program_of_module(const char *path)
{
    size_t size, kept_size;
    cl_int error;
    unsigned char *module = read_whole(path, &size);
    cl_program program = clCreateProgramWithIL(session.context, module, size, &error);
    assert_success(error);
    assert_success(clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &kept_size));
    assert_int_equal(kept_size, size);
    free(module);
    return program;
}

static void run(cl_program program, size_t items, size_t local_size, cl_uint results[ITEMS])
{
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    memset(results, 0, ITEMS * sizeof *results);
    cl_mem out = create_buffer(ITEMS * sizeof *results, results);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, items, local_size);
    read_buffer(out, ITEMS * sizeof *results, results);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void constants_take_their_values(void **state)
{
    (void)state;
    cl_uint results[ITEMS];
    cl_program program = program_of_module(MODULE("constants"));
    assert_success(try_build(program, NULL));
    run(program, 1, 1, results);
    assert_memory_equal(results, ((cl_uint[]){0, 7, 9}), 3 * sizeof *results);

    const cl_uchar byte = 200;
    const cl_ulong wide = 0x1234500000000;
    assert_status(clSetProgramSpecializationConstant(program, 4, 1, &byte), CL_INVALID_SPEC_ID);
    assert_status(clSetProgramSpecializationConstant(program, 3, 1, &byte), CL_INVALID_VALUE);
    assert_success(clSetProgramSpecializationConstant(program, 1, 1, &byte));
    assert_success(clSetProgramSpecializationConstant(program, 2, 1, &byte));
    assert_success(clSetProgramSpecializationConstant(program, 3, sizeof wide, &wide));
    assert_success(try_build(program, NULL));
    program = reloaded(program);
    assert_status(clSetProgramSpecializationConstant(program, 1, 1, &byte), CL_INVALID_PROGRAM);
    assert_success(try_build(program, NULL));
    run(program, 1, 1, results);
    assert_memory_equal(results, ((cl_uint[]){1, 200, 0x12345}), 3 * sizeof *results);
    assert_success(clReleaseProgram(program));
}

static void instructions_without_a_builtin_give_their_values(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    enum { CROSS_WORKGROUP_MEMORY = 0x200 };
    const cl_uint expected[] = {1, 1, 0xfffffffe, 0xffffffff, CROSS_WORKGROUP_MEMORY};
    cl_uint results[ITEMS];
    cl_program program = program_of_module(MODULE("instructions"));
    assert_success(try_build(program, NULL));
    run(program, 1, 1, results);
    assert_memory_equal(results, expected, sizeof expected);
    assert_success(clReleaseProgram(program));
}

/* Links `program`, which it releases, with a function from source. */
static void link_and_run(cl_program program, cl_uint results[ITEMS])
{
    const cl_program inputs[] = {program, program_of("int scramble(int x) { return x * 31 ^ 5; }")};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_success(clCompileProgram(inputs[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_int error;
    cl_program linked =
        clLinkProgram(session.context, 0, NULL, NULL, 2, inputs, NULL, NULL, &error);
    assert_success(error);
    run(linked, ITEMS, 64, results);
    assert_success(clReleaseProgram(linked));
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_success(clReleaseProgram(inputs[i]));
}

static void a_module_agrees_with_its_source(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    size_t size;
    cl_uint expected[ITEMS], results[ITEMS];
    char *source = (char *)read_whole(WEFT_SOURCE_FOLDER "/tests/programs/spirv/mixed.cl", &size);
    link_and_run(program_of(source), expected);
    free(source);
    assert_int_not_equal(expected[5], 0);
    link_and_run(program_of_module(MODULE("mixed0")), results);
    assert_memory_equal(results, expected, sizeof results);
    link_and_run(program_of_module(MODULE("mixed2")), results);
    assert_memory_equal(results, expected, sizeof results);
}

static void a_bad_module_gets_an_error(void **state)
{
    (void)state;
    size_t size;
    cl_int error;
    unsigned char *module = read_whole(MODULE("constants"), &size);
    assert_null(clCreateProgramWithIL(session.context, module + 4, size - 4, &error));
    assert_status(error, CL_INVALID_VALUE);
    assert_null(clCreateProgramWithIL(session.context, module, size - 12, &error));
    assert_message_has("cut short");

    /* Whole instructions, but the function has no end. */
    cl_program program = clCreateProgramWithIL(session.context, module, size - 4, NULL);
    assert_status(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    build_log(program);
    assert_log_has("OpFunctionEnd");
    assert_success(clReleaseProgram(program));

    module[5] = 9;
    assert_null(clCreateProgramWithIL(session.context, module, size, &error));
    assert_message_has("version");
    free(module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_take_their_values),
        cmocka_unit_test(instructions_without_a_builtin_give_their_values),
        cmocka_unit_test(a_module_agrees_with_its_source),
        cmocka_unit_test(a_bad_module_gets_an_error),
    };
    return cmocka_run_group_tests(tests, open_with_spirv, session_close);
}
