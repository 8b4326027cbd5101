/* The image builtins against the model in texels.c, for every format that the device lists. A
 * kernel's first formats and samplers are compiled in and the rest are not, so both kinds of code
 * are tried. */
#include "texels.h"

#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { POINTS = 96, MOST_FORMATS = 256 };

enum trait { PLAIN, HALVES, DEPTH, IN_BUFFER };

static const struct kind {
    cl_mem_object_type type;
    const char *name;
    const char *coordinates; /* the components of x, y and the plane or layer that it takes */
    int dimensions;
    int size[3];
    enum trait trait;
} kinds[] = {
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", "xy", 2, {7, 5, 1}, PLAIN},
    {CL_MEM_OBJECT_IMAGE1D, "image1d_t", "x", 1, {7, 1, 1}, PLAIN},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "xz", 1, {7, 1, 3}, PLAIN},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "xyzw", 2, {7, 5, 3}, PLAIN},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "xyzw", 3, {7, 5, 3}, PLAIN},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", "xy", 2, {7, 5, 1}, HALVES},
    {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "xyzw", 3, {7, 5, 3}, HALVES},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_depth_t", "xy", 2, {7, 5, 1}, DEPTH},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_depth_t", "xyzw", 2, {7, 5, 3}, DEPTH},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t", "x", 1, {37, 1, 1}, IN_BUFFER},
    {CL_MEM_OBJECT_IMAGE2D, "image2d_t", "xy", 2, {7, 5, 1}, IN_BUFFER},
};

static const char source[] = "#include \"" WEFT_SOURCE_FOLDER "/tests/builtins/kernels/images.cl\"";

static uint64_t seed = 1;

/* Programs are kept, so that their kernels see many formats. */
static cl_kernel kernel_for(const struct kind *kind, cl_image_format format, const char *name)
{
    static const char initials[] = "fiuh";
    static cl_program programs[COUNT_OF(kinds)][sizeof initials];
    const char *suffix = kind->trait == HALVES ? "h" : function_suffix(format);
    cl_program *program = &programs[kind - kinds][strchr(initials, suffix[0]) - initials];
    char options[160];
    snprintf(options, sizeof options,
             "-cl-std=CL3.0 -DIMAGE=%s -DIS_%s -DAT=%s -DSUFFIX=%s -DDIMENSIONS=%d -DPLANES=%d",
             kind->name, kind->name, kind->coordinates, suffix, kind->dimensions, kind->size[2]);
    if (!*program)
        *program = build_program(source, options);
    cl_kernel kernel = clCreateKernel(*program, name, NULL);
    assert_non_null(kernel);
    return kernel;
}

struct image {
    struct picture picture;
    size_t size;
    cl_mem memory;
};

/* The image's bytes are random, finite as halves and as floats, and end at an inaccessible page. */
static struct image create_image(const struct kind *kind, cl_image_format format,
                                 cl_mem_flags flags)
{
    struct image image = {.picture = {.format = format, .dimensions = kind->dimensions}};
    memcpy(image.picture.size, kind->size, sizeof kind->size);
    image.size = texel_size(format) * kind->size[0] * kind->size[1] * kind->size[2];
    image.picture.bytes = guarded_allocate(image.size);
    fill_texels(format, image.picture.bytes, image.size, &seed);
    cl_image_desc shape = {.image_type = kind->type,
                           .image_width = kind->size[0],
                           .image_height = kind->size[1],
                           .image_depth = kind->size[2],
                           .image_array_size = kind->size[2]};
    flags |= CL_MEM_USE_HOST_PTR;
    if (kind->trait == IN_BUFFER) {
        shape.buffer =
            clCreateBuffer(session.context, flags, image.size, image.picture.bytes, NULL);
        image.memory = clCreateImage(session.context, 0, &format, &shape, NULL, NULL);
        assert_success(clReleaseMemObject(shape.buffer));
    } else {
        image.memory =
            clCreateImage(session.context, flags, &format, &shape, image.picture.bytes, NULL);
    }
    assert_non_null(image.memory);
    return image;
}

static void destroy_image(struct image image)
{
    clReleaseMemObject(image.memory);
    guarded_free(image.picture.bytes, image.size);
}

static void assert_color(cl_image_format format, const double got[4], const double expected[4],
                         double tolerance)
{
    for (int i = 0; i < 4; i++)
        if (!(fabs(got[i] - expected[i]) <= tolerance))
            fail_msg("order %#x, type %#x: channel %d is %.9g, not %.9g",
                     format.image_channel_order, format.image_channel_data_type, i, got[i],
                     expected[i]);
}

/* Within and around the picture, and never on the line between two texels. */
static void choose_points(const struct kind *kind, bool normalized, float points[POINTS][4])
{
    for (int i = 0; i < POINTS * 3; i++) {
        int size = kind->size[i % 3];
        float position = ((float)random_below(&seed, 32 * (uint64_t)size) + 0.5F) / 8 - 1.5F * size;
        points[i / 3][i % 3] = normalized && i % 3 < kind->dimensions ? position / size : position;
    }
}

static void check_sampling(const struct kind *kind, cl_image_format format,
                           struct sampling sampling)
{
    float points[POINTS][4] = {0};
    double colors[POINTS][4];
    choose_points(kind, sampling.normalized, points);
    struct image image = create_image(kind, format, CL_MEM_READ_ONLY);
    cl_sampler sampler = clCreateSampler(session.context, sampling.normalized, sampling.addressing,
                                         sampling.filter, NULL);
    cl_mem in = create_buffer(sizeof points, points);
    cl_mem out = create_buffer(sizeof colors, NULL);
    cl_kernel kernel = kernel_for(kind, format, "sample");
    SET_ARGUMENT(kernel, 0, image.memory);
    SET_ARGUMENT(kernel, 1, sampler);
    SET_ARGUMENT(kernel, 2, in);
    SET_ARGUMENT(kernel, 3, out);
    launch_1d(kernel, POINTS, 0);
    read_buffer(out, sizeof colors, colors);
    double tolerance = sampling.filter == CL_FILTER_LINEAR ? 2e-5 : 2e-6;
    if (kind->trait == HALVES)
        tolerance += 0x1p-11; /* half a unit, below 2 */
    for (int i = 0; i < POINTS; i++) {
        double expected[4];
        sampled_color(&image.picture, sampling, points[i], expected);
        assert_color(format, colors[i], expected, tolerance);
    }
    clReleaseKernel(kernel);
    clReleaseSampler(sampler);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    destroy_image(image);
}

/* The range is larger than the image on every side. */
static void check_copy(const struct kind *kind, cl_image_format format, const char *name)
{
    struct image from = create_image(kind, format, CL_MEM_READ_ONLY);
    struct image to =
        create_image(kind, format, strcmp(name, "copy") ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY);
    cl_kernel kernel = kernel_for(kind, format, name);
    SET_ARGUMENT(kernel, 0, from.memory);
    SET_ARGUMENT(kernel, 1, to.memory);
    launch(kernel, 3, (size_t[]){kind->size[0] + 2, kind->size[1] + 2, kind->size[2] + 2}, NULL);
    for (int i = 0; i < kind->size[0] * kind->size[1] * kind->size[2]; i++) {
        int at[] = {i % kind->size[0], i / kind->size[0] % kind->size[1],
                    i / kind->size[0] / kind->size[1]};
        double got[4];
        double expected[4];
        texel_color(&to.picture, at, got);
        texel_color(&from.picture, at, expected);
        assert_color(format, got, expected, 0);
    }
    clReleaseKernel(kernel);
    destroy_image(from);
    destroy_image(to);
}

/* The list leaves out CL_DEPTH, whose images have types of their own. */
static cl_uint list_formats(cl_mem_flags flags, cl_image_format formats[MOST_FORMATS])
{
    cl_uint count = 0;
    assert_success(clGetSupportedImageFormats(session.context, flags, CL_MEM_OBJECT_IMAGE3D,
                                              MOST_FORMATS, formats, &count));
    assert_in_range(count, 60, MOST_FORMATS);
    return count;
}

static void every_format_is_read(void **state)
{
    (void)state;
    cl_image_format formats[MOST_FORMATS];
    for (cl_uint i = list_formats(CL_MEM_READ_ONLY, formats); i-- > 0;) {
        check_sampling(kinds, formats[i],
                       (struct sampling){false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST});
        if (function_suffix(formats[i])[0] == 'f')
            check_sampling(kinds, formats[i],
                           (struct sampling){false, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR});
    }
}

static void every_format_is_written(void **state)
{
    (void)state;
    cl_image_format formats[MOST_FORMATS];
    for (cl_uint i = list_formats(CL_MEM_WRITE_ONLY, formats); i-- > 0;)
        check_copy(kinds, formats[i], "copy");
}

static void every_kind_is_sampled_and_written(void **state)
{
    (void)state;
    static const struct sampling samplings[] = {
        {true, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR},
        {true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR},
        {true, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST},
        {true, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR},
        {true, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST},
        {true, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR},
        {false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST},
        {false, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
    };
    cl_image_format format = {CL_BGRA, CL_UNORM_INT8};
    for (const struct kind *kind = kinds; kind->trait == PLAIN; kind++) {
        check_copy(kind, format, "copy");
        check_copy(kind, format, "copy_in_two_steps");
        for (size_t i = 0; i < COUNT_OF(samplings); i++)
            check_sampling(kind, format, samplings[i]);
    }
}

/* The modes that repeat need normalized coordinates. */
static void every_sampler_mode_is_followed(void **state)
{
    (void)state;
    for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++)
        for (int normalized = mode >= CL_ADDRESS_REPEAT; normalized < 2; normalized++)
            for (cl_filter_mode filter = CL_FILTER_NEAREST; filter <= CL_FILTER_LINEAR; filter++)
                check_sampling(kinds, (cl_image_format){CL_RGBA, CL_FLOAT},
                               (struct sampling){normalized, mode, filter});
}

/* A half holds each of the 256 levels of a byte closely enough to give it back. */
static void halves_depths_and_buffers_are_read_and_written(void **state)
{
    (void)state;
    static const cl_image_format formats[][2] = {
        [HALVES] = {{CL_RGBA, CL_HALF_FLOAT}, {CL_BGRA, CL_UNORM_INT8}},
        [DEPTH] = {{CL_DEPTH, CL_FLOAT}, {CL_DEPTH, CL_UNORM_INT16}},
        [IN_BUFFER] = {{CL_RG, CL_HALF_FLOAT}, {CL_R, CL_SNORM_INT8}},
    };
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (int i = 0; i < 2 && kind->trait != PLAIN; i++) {
            cl_image_format format = formats[kind->trait][i];
            check_copy(kind, format, i ? "copy" : "copy_in_two_steps");
            if (kind->type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
                check_sampling(kind, format,
                               (struct sampling){i, CL_ADDRESS_CLAMP,
                                                 i ? CL_FILTER_LINEAR : CL_FILTER_NEAREST});
        }
    }
}

static void writes_saturate_and_round(void **state)
{
    (void)state;
    static const struct {
        cl_channel_type type;
        double color[4];
    } cases[] = {
        {CL_UNORM_INT8, {1, 0, 191 / 255.0, 1}},
        {CL_SNORM_INT16, {1, -1, 24575 / 32767.0, 1}},
        {CL_SIGNED_INT8, {127, -128, 0, 1}},
        {CL_UNSIGNED_INT16, {65535, 65535, 0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_image_format format = {CL_RGBA, cases[i].type};
        struct image image = create_image(kinds, format, CL_MEM_READ_WRITE);
        double got[2][4];
        cl_mem out = create_buffer(sizeof got, NULL);
        cl_kernel kernel = kernel_for(kinds, format, "exceed");
        SET_ARGUMENT(kernel, 0, image.memory);
        SET_ARGUMENT(kernel, 1, out);
        launch_1d(kernel, 1, 0);
        read_buffer(out, sizeof got, got);
        assert_color(format, got[0], cases[i].color, 2e-7);
        assert_color(format, got[1], (double[]){7, 5, CL_RGBA, cases[i].type}, 0);
        clReleaseKernel(kernel);
        clReleaseMemObject(out);
        destroy_image(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_sampled_and_written),
        cmocka_unit_test(halves_depths_and_buffers_are_read_and_written),
        cmocka_unit_test(every_format_is_read),
        cmocka_unit_test(every_sampler_mode_is_followed),
        cmocka_unit_test(every_format_is_written),
        cmocka_unit_test(writes_saturate_and_round),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
