/* Programs from SPIR-V. */
#include "tests/programs/building.h"

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 256 };

static int open_with_spirv(void **state)
{
    char versions[128];
    session_open(state);
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL));
    if (!strstr(versions, "SPIR-V_1.2"))
        fail_msg("llvm-spirv is not installed: run scripts/setup");
    return 0;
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

/* Compiles and links the inputs, and releases them. */
static cl_program link_all(cl_uint count, const cl_program *inputs)
{
    for (size_t i = 0; i < count; i++)
        assert_success(clCompileProgram(inputs[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_int error;
    cl_program linked =
        clLinkProgram(session.context, 0, NULL, NULL, count, inputs, NULL, NULL, &error);
    assert_success(error);
    for (size_t i = 0; i < count; i++)
        assert_success(clReleaseProgram(inputs[i]));
    return linked;
}

/* Links `program`, which it releases, with a function from source. */
static void link_and_run(cl_program program, cl_uint results[ITEMS])
{
    const cl_program inputs[] = {program, program_of("int scramble(int x) { return x * 31 ^ 5; }")};
    cl_program linked = link_all(COUNT_OF(inputs), inputs);
    run(linked, ITEMS, 64, results);
    assert_success(clReleaseProgram(linked));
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

    module[5] = 7;
    assert_null(clCreateProgramWithIL(session.context, module, size, &error));
    assert_message_has("version");
    free(module);
}

/* Cut after any instruction, the module lacks its kernel or a part of it. */
static void a_module_that_ends_early_fails_to_build(void **state)
{
    (void)state;
    enum { HEADER_WORDS = 5 };
    size_t size;
    cl_uint *words = (cl_uint *)read_whole(MODULE("constants"), &size);
    bool has_entry_point = false;
    for (size_t end = HEADER_WORDS; end < size / sizeof *words;
         end += words[end] >> SpvWordCountShift) {
        cl_program program =
            clCreateProgramWithIL(session.context, words, end * sizeof *words, NULL);
        if (has_entry_point) {
            assert_status(try_build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
            assert_non_null(strstr(build_log(program), "cut short"));
        }
        has_entry_point |= (words[end] & SpvOpCodeMask) == SpvOpEntryPoint;
        assert_success(clReleaseProgram(program));
    }
    free(words);
}

static void expect_result(const char *path, int expected)
{
    cl_program program = program_of_module(path);
    assert_success(try_build(program, NULL));
    assert_string_equal(build_log(program), "");
    assert_int_equal(result_of(program), expected);
    assert_success(clReleaseProgram(program));
}

static void the_validator_is_no_gate(void **state)
{
    (void)state;
    expect_result(MODULE("loose"), 7);
}

static void clangs_later_versions_run(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    expect_result(MODULE("printing1.5"), 11);
    expect_result(MODULE("printing1.6"), 11);
}

static void queues_and_pipes_are_those_of_source(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(session.context, session.device, on_device, NULL);
    cl_uint result = 0;
    cl_mem pipe = clCreatePipe(session.context, 0, sizeof result, 8, NULL, NULL);
    cl_mem out = create_buffer(sizeof result, &result);
    cl_program program = program_of_module(MODULE("child"));
    assert_success(try_build(program, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, queue);
    SET_ARGUMENT(kernel, 2, pipe);
    launch_1d(kernel, 1, 1);
    read_buffer(out, sizeof result, &result);
    assert_int_equal(result, 3 + 4);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(pipe));
    assert_success(clReleaseCommandQueue(queue));
}

static void expect_five(cl_uint count, const cl_program *inputs)
{
    cl_program linked = link_all(count, inputs);
    assert_int_equal(result_of(linked), 5);
    assert_success(clReleaseProgram(linked));
}

static void repeated_functions_link(void **state)
{
    (void)state;
    const cl_program inputs[] = {
        program_of_module(MODULE("five")), program_of_module(MODULE("five")),
        program_of("int five(void); kernel void k(global int *out) { *out = five(); }")};
    expect_five(COUNT_OF(inputs), inputs);
}

static void hints_keep_the_result(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    const cl_program inputs[] = {program_of_module(MODULE("five")),
                                 program_of_module(MODULE("extensions"))};
    expect_five(COUNT_OF(inputs), inputs);
}

static void every_listed_version_runs_through_the_extension(void **state)
{
    (void)state;
    enum { MINOR_BYTE = 5 };
    cl_name_version list[8];
    size_t size, list_size;
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_ILS_WITH_VERSION, sizeof list, list, &list_size));
    assert_in_range(list_size / sizeof *list, 4, 5);
    unsigned char *module = read_whole(MODULE("constants"), &size);
    for (size_t minor = 0; minor < list_size / sizeof *list; minor++) {
        assert_int_equal(list[minor].version, CL_MAKE_VERSION(1, minor, 0));
        module[MINOR_BYTE] = (unsigned char)minor;
        cl_program program =
            EXTENSION(clCreateProgramWithILKHR)(session.context, module, size, NULL);
        assert_success(try_build(program, NULL));
        cl_uint results[ITEMS];
        run(program, 1, 1, results);
        assert_int_equal(results[2], 9);
        assert_success(clReleaseProgram(program));
    }
    free(module);
}

static bool lists_text(cl_device_info name, const char *wanted)
{
    const char *texts[64];
    size_t size;
    assert_success(clGetDeviceInfo(session.device, name, sizeof texts, texts, &size));
    for (size_t i = 0; i < size / sizeof *texts; i++)
        if (strcmp(texts[i], wanted) == 0)
            return true;
    return false;
}

static void queries_list_what_modules_may_use(void **state)
{
    (void)state;
    skip_on_an_old_translator();
    assert_true(lists_text(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, "OpenCL.std"));
    assert_true(lists_text(CL_DEVICE_SPIRV_EXTENSIONS_KHR, "SPV_KHR_expect_assume"));
    assert_true(lists_text(CL_DEVICE_SPIRV_EXTENSIONS_KHR, "SPV_KHR_linkonce_odr"));
    assert_true(lists_text(CL_DEVICE_SPIRV_EXTENSIONS_KHR, "SPV_KHR_no_integer_wrap_decoration"));
    cl_uint capabilities[128];
    size_t size, kernel_count = 0;
    assert_success(clGetDeviceInfo(session.device, CL_DEVICE_SPIRV_CAPABILITIES_KHR,
                                   sizeof capabilities, capabilities, &size));
    for (size_t i = 0; i < size / sizeof *capabilities; i++) {
        kernel_count += capabilities[i] == SpvCapabilityKernel;
        assert_int_not_equal(capabilities[i], SpvCapabilityShader);
    }
    assert_int_equal(kernel_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_take_their_values),
        cmocka_unit_test(instructions_without_a_builtin_give_their_values),
        cmocka_unit_test(a_module_agrees_with_its_source),
        cmocka_unit_test(a_bad_module_gets_an_error),
        cmocka_unit_test(a_module_that_ends_early_fails_to_build),
        cmocka_unit_test(the_validator_is_no_gate),
        cmocka_unit_test(clangs_later_versions_run),
        cmocka_unit_test(queues_and_pipes_are_those_of_source),
        cmocka_unit_test(repeated_functions_link),
        cmocka_unit_test(hints_keep_the_result),
        cmocka_unit_test(every_listed_version_runs_through_the_extension),
        cmocka_unit_test(queries_list_what_modules_may_use),
    };
    return cmocka_run_group_tests(tests, open_with_spirv, session_close);
}
