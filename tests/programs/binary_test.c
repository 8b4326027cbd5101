/* Program binaries: the round trip, damage, and the lasting promise of format version 1. */
#include "tests/programs/building.h"

#include <stdlib.h>

static cl_program load(const unsigned char *binary, size_t size, cl_int expected)
{
    cl_int status, error;
    cl_program program = clCreateProgramWithBinary(session.context, 1, &session.device, &size,
                                                   &binary, &status, &error);
    assert_status(error, expected);
    assert_status(status, expected);
    return program;
}

static void a_binary_keeps_its_code_and_options(void **state)
{
    (void)state;
    cl_program program = reloaded(build_program(
        "kernel void k(global int *out) { *out = X + as_int(as_float(*out + 4) * 0.5f); }",
        "-DX=7 -cl-denorms-are-zero"));
    assert_status(try_build(program, "-bad"), CL_INVALID_BUILD_OPTIONS);
    assert_success(try_build(program, "-DX=8"));
    assert_int_equal(result_of(program), 7);
    assert_status(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL),
                  CL_INVALID_OPERATION);
    assert_success(clReleaseProgram(program));
}

static void any_damage_is_refused(void **state)
{
    (void)state;
    size_t size;
    unsigned char *binary =
        read_whole(WEFT_SOURCE_FOLDER "/tests/programs/binaries/version1.bin", &size);
    assert_null(load(binary, 0, CL_INVALID_VALUE));
    for (size_t i = 0; i < size; i += i < 64 ? 1 : 61) {
        assert_null(load(binary, i + 1 < size ? i + 1 : 1, CL_INVALID_BINARY));
        binary[i] ^= 4;
        assert_null(load(binary, size, CL_INVALID_BINARY));
        binary[i] ^= 4;
    }
    assert_success(clReleaseProgram(load(binary, size + 1, CL_SUCCESS)));
    binary[8] = 200;
    assert_null(load(binary, size, CL_INVALID_BINARY));
    assert_message_has("later release");
    free(binary);
}

static void run_everything(cl_kernel kernel)
{
    const struct {
        cl_char small;
        cl_long large;
    } value = {10, 200};
    const cl_int3 vector = {{0, 0, 3000}};
    cl_int pixel[4] = {40000};
    const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};
    cl_mem image =
        clCreateImage(session.context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixel, NULL);
    cl_sampler sampler = clCreateSampler(session.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                         CL_FILTER_NEAREST, NULL);
    cl_int results[4];
    cl_mem out = create_buffer(sizeof results, NULL);
    cl_mem in = create_buffer(sizeof(float), &(float){4});
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    assert_success(clSetKernelArg(kernel, 2, sizeof results, NULL));
    SET_ARGUMENT(kernel, 3, value);
    SET_ARGUMENT(kernel, 4, vector);
    SET_ARGUMENT(kernel, 5, image);
    SET_ARGUMENT(kernel, 6, sampler);
    launch_1d(kernel, 4, 0);
    read_buffer(out, sizeof results, results);
    assert_memory_equal(results, ((cl_int[]){43218, 43216, 43214, 43212}), sizeof results);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(image));
    assert_success(clReleaseSampler(sampler));
}

static cl_program build_stored(const char *path)
{
    size_t size;
    unsigned char *binary = read_whole(path, &size);
    cl_program program = load(binary, size, CL_SUCCESS);
    free(binary);
    assert_success(try_build(program, NULL));
    return program;
}

static void unasked_alias_metadata_is_ignored(void **state)
{
    (void)state;
    cl_program program = build_stored(WEFT_SOURCE_FOLDER "/tests/programs/binaries/punned.bin");
    assert_int_equal(result_of(program), 9);
    assert_success(clReleaseProgram(program));
}

static void a_binary_of_version_1_runs(void **state)
{
    (void)state;
    cl_program program = build_stored(WEFT_SOURCE_FOLDER "/tests/programs/binaries/version1.bin");
    assert_int_equal(result_of(program), 101);
    assert_int_equal(result_of(program), 102);

    cl_kernel kernel = clCreateKernel(program, "everything", NULL);
    char name[16];
    assert_success(clGetKernelArgInfo(kernel, 3, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL));
    assert_string_equal(name, "pair");
    run_everything(kernel);
    assert_success(clReleaseKernel(kernel));

    assert_success(try_build(program, NULL));
    assert_int_equal(result_of(program), 101);
    assert_success(clReleaseProgram(program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_binary_keeps_its_code_and_options),
        cmocka_unit_test(any_damage_is_refused),
        cmocka_unit_test(unasked_alias_metadata_is_ignored),
        cmocka_unit_test(a_binary_of_version_1_runs),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
