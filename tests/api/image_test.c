/* Images and samplers as the host sees them. */
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <math.h>
#include <string.h>

static const cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};
static const size_t zero[3];

static cl_mem create_image(cl_mem_flags flags, cl_image_format format, cl_image_desc description,
                           void *pixels)
{
    cl_int error;
    cl_mem image = clCreateImage(session.context, flags, &format, &description, pixels, &error);
    assert_success(error);
    return image;
}

static cl_image_desc flat(size_t width, size_t height)
{
    return (cl_image_desc){
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
}

static size_t image_number(cl_mem image, cl_image_info name)
{
    size_t value;
    assert_success(clGetImageInfo(image, name, sizeof value, &value, NULL));
    return value;
}

static void read_image(cl_mem image, const size_t *origin, const size_t *region, void *pixels)
{
    assert_success(clEnqueueReadImage(session.queue, image, CL_TRUE, origin, region, 0, 0, pixels,
                                      0, NULL, NULL));
}

/* The host's pixels have room for 8 in a row and 8 rows in a slice. */
enum { ROW = 8, SLICE = 64, HOST_PIXELS = 8 * SLICE };

static const struct shape {
    cl_mem_object_type type;
    size_t size[3];
    size_t steps[3]; /* in the host's pixels, along each coordinate */
} shapes[] = {
    {CL_MEM_OBJECT_IMAGE1D, {7, 1, 1}, {1, 0, 0}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {7, 5, 1}, {1, SLICE, 0}},
    {CL_MEM_OBJECT_IMAGE2D, {7, 6, 1}, {1, ROW, 0}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {7, 6, 5}, {1, ROW, SLICE}},
    {CL_MEM_OBJECT_IMAGE3D, {7, 6, 4}, {1, ROW, SLICE}},
};

static cl_mem create_shape(const struct shape *shape, cl_mem_flags flags, cl_uint *pixels)
{
    cl_image_desc description = {
        shape->type, 7, 6, 4, 5, ROW * sizeof *pixels, SLICE * sizeof *pixels, 0, 0, {NULL}};
    return create_image(flags, rgba8, description, pixels);
}

static void assert_region_matches(const struct shape *shape, const cl_uint *host,
                                  const size_t *origin, const size_t *region, const cl_uint *packed)
{
    for (size_t z = origin[2]; z < origin[2] + region[2]; z++)
        for (size_t y = origin[1]; y < origin[1] + region[1]; y++)
            for (size_t x = origin[0]; x < origin[0] + region[0]; x++)
                assert_int_equal(*packed++, host[x + y * shape->steps[1] + z * shape->steps[2]]);
}

static void every_type_copies_its_regions_through_a_buffer_and_an_image(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 20 * COUNT_OF(shapes); round++) {
        const struct shape *shape = &shapes[round % COUNT_OF(shapes)];
        cl_uint host[HOST_PIXELS], other[HOST_PIXELS] = {0}, packed[HOST_PIXELS];
        size_t origin[3], region[3];
        random_fill(&seed, host, sizeof host);
        for (int i = 0; i < 3; i++) {
            origin[i] = random_below(&seed, shape->size[i]);
            region[i] = 1 + random_below(&seed, shape->size[i] - origin[i]);
        }
        cl_mem image =
            create_shape(shape, round % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, host);
        cl_mem twin = create_shape(shape, CL_MEM_COPY_HOST_PTR, other);
        cl_mem buffer = create_buffer(sizeof host, NULL);
        read_image(image, origin, region, packed);
        assert_region_matches(shape, host, origin, region, packed);

        assert_success(
            clEnqueueCopyImage(session.queue, image, twin, origin, zero, region, 0, NULL, NULL));
        assert_success(clEnqueueCopyImageToBuffer(session.queue, twin, buffer, zero, region, 4, 0,
                                                  NULL, NULL));
        read_buffer(buffer, sizeof packed, packed);
        assert_region_matches(shape, host, origin, region, packed + 1);

        assert_success(clEnqueueCopyBufferToImage(session.queue, buffer, twin, 4, origin, region, 0,
                                                  NULL, NULL));
        read_image(twin, origin, region, packed);
        assert_region_matches(shape, host, origin, region, packed);
        assert_success(clReleaseMemObject(buffer));
        assert_success(clReleaseMemObject(twin));
        assert_success(clReleaseMemObject(image));
    }
}

static void every_type_maps_to_the_hosts_pixels_and_knows_its_edges(void **state)
{
    (void)state;
    static cl_uint host[HOST_PIXELS];
    for (const struct shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        cl_mem image = create_shape(shape, CL_MEM_USE_HOST_PTR, host);
        size_t last[] = {shape->size[0] - 1, shape->size[1] - 1, shape->size[2] - 1}, row, slice;
        void *pixel = clEnqueueMapImage(session.queue, image, CL_TRUE, CL_MAP_READ, last,
                                        (size_t[]){1, 1, 1}, &row, &slice, 0, NULL, NULL, NULL);
        assert_ptr_equal(pixel,
                         &host[last[0] + last[1] * shape->steps[1] + last[2] * shape->steps[2]]);
        assert_int_equal(row, ROW * sizeof *host);
        assert_int_equal(slice, image_number(image, CL_IMAGE_SLICE_PITCH));
        assert_success(clEnqueueUnmapMemObject(session.queue, image, pixel, 0, NULL, NULL));
        for (int i = 0; i < 3; i++) {
            size_t region[] = {1, 1, 1};
            region[i] = 2;
            assert_status(
                clEnqueueFillImage(session.queue, image, host, last, region, 0, NULL, NULL),
                CL_INVALID_VALUE);
        }
        assert_status(
            clEnqueueCopyImage(session.queue, image, image, zero, zero, shape->size, 0, NULL, NULL),
            CL_MEM_COPY_OVERLAP);
        assert_success(clReleaseMemObject(image));
    }
}

static void a_fill_converts_its_color(void **state)
{
    (void)state;
    static const struct {
        cl_image_format format;
        union {
            float real[4];
            cl_int integer[4];
        } color;
        uint64_t pixel;
    } cases[] = {
        {{CL_RGBA, CL_UNORM_INT8}, {.real = {0.5F, 2, -1, NAN}}, 0x0000FF80},
        {{CL_BGRA, CL_SNORM_INT8}, {.real = {-2, 0, 1, 0.25F}}, 0x2081007F},
        {{CL_ARGB, CL_UNSIGNED_INT8}, {.integer = {1, 2, 300, 4}}, 0xFF020104},
        {{CL_RA, CL_SIGNED_INT16}, {.integer = {-40000, 0, 0, -2}}, 0xFFFE8000},
        {{CL_RG, CL_UNSIGNED_INT32}, {.integer = {-1, 5}}, 0x5FFFFFFFF},
        {{CL_A, CL_HALF_FLOAT}, {.real = {0, 0, 0, 1.5F}}, 0x3E00},
        {{CL_DEPTH, CL_UNORM_INT16}, {.real = {0.25F}}, 0x4000},
        {{CL_LUMINANCE, CL_FLOAT}, {.real = {-2}}, 0xC0000000},
        {{CL_RGB, CL_UNORM_SHORT_565}, {.real = {1, 0.5F, 0}}, 0xFC00},
        {{CL_RGB, CL_UNORM_INT_101010}, {.real = {0, 1, 0.25F}}, 0xFFD00},
        {{CL_sRGBA, CL_UNORM_INT8}, {.real = {0.5F, 0.001F, 1, 0.5F}}, 0x80FF03BC},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_mem image = create_image(CL_MEM_READ_ONLY, cases[i].format, flat(50, 3), NULL);
        uint64_t pixel = 0;
        assert_success(clEnqueueFillImage(session.queue, image, &cases[i].color,
                                          (size_t[]){1, 1, 0}, (size_t[]){49, 2, 1}, 0, NULL,
                                          NULL));
        read_image(image, (size_t[]){49, 2, 0}, (size_t[]){1, 1, 1}, &pixel);
        assert_int_equal(pixel, cases[i].pixel);
        assert_success(clReleaseMemObject(image));
    }
}

static void every_listed_format_can_be_made(void **state)
{
    (void)state;
    cl_image_format formats[256];
    cl_uint count, writable;
    assert_success(clGetSupportedImageFormats(session.context, CL_MEM_READ_ONLY,
                                              CL_MEM_OBJECT_IMAGE2D, COUNT_OF(formats), formats,
                                              &count));
    assert_success(clGetSupportedImageFormats(session.context, CL_MEM_WRITE_ONLY,
                                              CL_MEM_OBJECT_IMAGE2D, 0, NULL, &writable));
    assert_in_range(writable, 50, count - 1);
    for (cl_uint i = 0; i < count; i++)
        assert_success(
            clReleaseMemObject(create_image(CL_MEM_READ_ONLY, formats[i], flat(1, 1), NULL)));
}

static void bad_descriptions_get_their_codes(void **state)
{
    (void)state;
    cl_mem buffer = create_buffer(63, NULL);
    const struct {
        cl_image_format format;
        cl_image_desc description;
        cl_int status;
    } cases[] = {
        {{CL_RGBA, CL_UNORM_SHORT_565}, flat(1, 1), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
        {{CL_Rx, CL_FLOAT}, flat(1, 1), CL_IMAGE_FORMAT_NOT_SUPPORTED},
        {{CL_DEPTH, CL_FLOAT},
         {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1},
         CL_IMAGE_FORMAT_NOT_SUPPORTED},
        {rgba8, flat(1, 0), CL_INVALID_IMAGE_SIZE},
        {rgba8, flat(SIZE_MAX / 2, 4), CL_INVALID_IMAGE_SIZE},
        {rgba8,
         {.image_type = CL_MEM_OBJECT_BUFFER, .image_width = 1},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {rgba8,
         {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1, .image_row_pitch = 4},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {rgba8,
         {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 1},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {rgba8,
         {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 16, .buffer = buffer},
         CL_INVALID_IMAGE_DESCRIPTOR},
        {rgba8,
         {CL_MEM_OBJECT_IMAGE2D, 1, 4, .image_row_pitch = (size_t)1 << 62, .buffer = buffer},
         CL_INVALID_IMAGE_DESCRIPTOR},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_int error;
        assert_null(clCreateImage(session.context, 0, &cases[i].format, &cases[i].description, NULL,
                                  &error));
        assert_status(error, cases[i].status);
    }
    assert_success(clReleaseMemObject(buffer));
}

static void images_made_from_objects_share_their_bytes(void **state)
{
    (void)state;
    cl_uint words[] = {1, 2, 3, 4, 5, 6}, seen[4];
    cl_image_desc description = flat(2, 2);
    cl_mem buffer = description.buffer = create_buffer(sizeof words, words);
    description.image_row_pitch = 3 * sizeof *words;
    cl_mem image = description.buffer = create_image(0, rgba8, description, NULL);
    cl_mem view = create_image(CL_MEM_READ_ONLY, (cl_image_format){CL_sRGBA, CL_UNORM_INT8},
                               description, NULL);
    assert_success(
        clEnqueueFillBuffer(session.queue, buffer, &(cl_uint){9}, 4, 16, 4, 0, NULL, NULL));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseMemObject(image));
    read_image(view, zero, (size_t[]){2, 2, 1}, seen);
    assert_memory_equal(seen, ((cl_uint[]){1, 2, 4, 9}), sizeof seen);
    assert_success(clReleaseMemObject(view));
}

static void a_sampler_has_defaults_and_refuses_bad_modes(void **state)
{
    (void)state;
    const cl_sampler_properties linear[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = clCreateSamplerWithProperties(session.context, linear, NULL);
    const cl_uint expected[][2] = {{CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
                                   {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
                                   {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cl_uint value;
        assert_success(clGetSamplerInfo(sampler, expected[i][0], sizeof value, &value, NULL));
        assert_int_equal(value, expected[i][1]);
    }
    assert_success(clReleaseSampler(sampler));
    cl_int error;
    assert_null(
        clCreateSampler(session.context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &error));
    assert_status(error, CL_INVALID_VALUE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_copies_its_regions_through_a_buffer_and_an_image),
        cmocka_unit_test(every_type_maps_to_the_hosts_pixels_and_knows_its_edges),
        cmocka_unit_test(a_fill_converts_its_color),
        cmocka_unit_test(every_listed_format_can_be_made),
        cmocka_unit_test(bad_descriptions_get_their_codes),
        cmocka_unit_test(images_made_from_objects_share_their_bytes),
        cmocka_unit_test(a_sampler_has_defaults_and_refuses_bad_modes),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
