/* No optional feature drops its kernel to scalar code: each kernel of features.cl gets vector code
 * in all its regions, at the width that the compiler chooses. */
#include "report.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 32, MOST_ARGUMENTS = 4, BUFFER_BYTES = 32 * COLUMNS * ROWS };

static const struct image_type {
    const char *name;
    cl_mem_object_type type;
    cl_image_format format;
} image_types[] = {
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, {CL_RGBA, CL_UNORM_INT8}},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, {CL_RG, CL_HALF_FLOAT}},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, {CL_R, CL_FLOAT}},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, {CL_sRGBA, CL_UNORM_INT8}},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D, {CL_DEPTH, CL_UNORM_INT16}},
};

static cl_mem create_argument(cl_kernel kernel, cl_uint index)
{
    static char zeros[BUFFER_BYTES];
    char name[32];
    assert_success(
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof name, name, NULL));
    for (size_t i = 0; i < COUNT_OF(image_types); i++) {
        if (strcmp(name, image_types[i].name) != 0)
            continue;
        cl_image_desc shape = {.image_type = image_types[i].type,
                               .image_width = COLUMNS,
                               .image_height = ROWS,
                               .image_depth = 2,
                               .image_array_size = 2};
        cl_mem_flags access =
            image_types[i].format.image_channel_order == CL_sRGBA ? CL_MEM_READ_ONLY : 0;
        return clCreateImage(session.context, access | CL_MEM_COPY_HOST_PTR, &image_types[i].format,
                             &shape, zeros, NULL);
    }
    return create_buffer(sizeof zeros, zeros);
}

/* The code that initializes a program's variables runs once, and is reported as "variables". */
static bool has_scalar_region(const char *report)
{
    const char *scalar = strstr(report, ": scalar");
    const char *initializer = strstr(report, "weft: variables: scalar");
    if (initializer && scalar == initializer + strlen("weft: variables"))
        scalar = strstr(scalar + 1, ": scalar");
    return scalar;
}

static bool is_vector_code(cl_kernel kernel)
{
    cl_mem arguments[MOST_ARGUMENTS];
    cl_uint count = 0;
    assert_success(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    assert_true(count <= MOST_ARGUMENTS);
    for (cl_uint i = 0; i < count; i++) {
        arguments[i] = create_argument(kernel, i);
        SET_ARGUMENT(kernel, i, arguments[i]);
    }
    char *report = report_of_launch(kernel);
    bool is_vector = strstr(report, ": width ") && !has_scalar_region(report);
    if (!is_vector)
        print_error("%s", report);
    free(report);
    for (cl_uint i = 0; i < count; i++)
        assert_success(clReleaseMemObject(arguments[i]));
    return is_vector;
}

static void every_feature_becomes_vector_code(void **state)
{
    (void)state;
    cl_program program =
        build_program("#include \"" WEFT_SOURCE_FOLDER "/tests/vectorizer/features.cl\"",
                      "-cl-std=CL3.0 -cl-kernel-arg-info");
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0, scalar_kernels = 0;
    assert_success(clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count));
    assert_true(count > 0);
    for (cl_uint i = 0; i < count; i++) {
        scalar_kernels += !is_vector_code(kernels[i]);
        assert_success(clReleaseKernel(kernels[i]));
    }
    assert_success(clReleaseProgram(program));
    assert_int_equal(scalar_kernels, 0);
}

int main(void)
{
    ask_for_reports();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_feature_becomes_vector_code)};
    return cmocka_run_group_tests(tests, session_open, session_close);
}
