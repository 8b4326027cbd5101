/* What sub-groups show to the host: their sizes, and Intel's block reads and writes of images. */
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <stdio.h>

static size_t query(cl_kernel kernel, cl_kernel_sub_group_info name, const size_t local_size[3])
{
    size_t answer = 0;
    assert_success(clGetKernelSubGroupInfo(kernel, session.device, name,
                                           local_size ? 3 * sizeof *local_size : 0, local_size,
                                           sizeof answer, &answer, NULL));
    return answer;
}

static void check_sizes(cl_kernel kernel, size_t lanes, const size_t local_size[3])
{
    enum { MOST_ITEMS = 128 };
    cl_uint seen[MOST_ITEMS][6];
    cl_mem out = create_buffer(sizeof seen, NULL);
    SET_ARGUMENT(kernel, 0, out);
    launch(kernel, 3, local_size, local_size);
    read_buffer(out, sizeof seen, seen);
    size_t items = local_size[0] * local_size[1] * local_size[2];
    size_t size = query(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, local_size);
    size_t count = query(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local_size);
    assert_int_equal(size, items < lanes ? items : lanes);
    assert_int_equal(count, (items + size - 1) / size);
    for (size_t i = 0; i < items; i++) {
        size_t own_size = i / size + 1 < count ? size : items - i / size * size;
        cl_uint expected[] = {size, count, count, i / size, i % size, own_size};
        assert_memory_equal(seen[i], expected, sizeof expected);
    }
    assert_success(clReleaseMemObject(out));
}

static void required_sizes_agree_with_the_host(void **state)
{
    (void)state;
    static const char source[] =
        "__attribute__((intel_reqd_sub_group_size(LANES))) kernel void run(global uint *out) {\n"
        "    out += 6 * get_local_linear_id();\n"
        "    vstore3((uint3)(get_max_sub_group_size(), get_num_sub_groups(),\n"
        "                    get_enqueued_num_sub_groups()), 0, out);\n"
        "    vstore3((uint3)(get_sub_group_id(), get_sub_group_local_id(),\n"
        "                    sub_group_reduce_add(1)), 1, out);\n"
        "}";
    static const size_t local_sizes[][3] = {{1, 1, 1}, {40, 1, 1}, {3, 7, 5}};
    size_t sizes[8], bytes = 0;
    assert_success(clGetDeviceInfo(session.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes,
                                   sizes, &bytes));
    assert_int_equal(bytes, 5 * sizeof *sizes);
    for (size_t i = 0; i < bytes / sizeof *sizes; i++) {
        char options[64];
        snprintf(options, sizeof options, "-cl-std=CL3.0 -DLANES=%zu", sizes[i]);
        cl_kernel kernel = build_kernel(source, options, "run");
        assert_int_equal(query(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, NULL), sizes[i]);
        for (size_t j = 0; j < COUNT_OF(local_sizes); j++)
            check_sizes(kernel, sizes[i], local_sizes[j]);
        assert_success(clReleaseKernel(kernel));
    }
}

enum { LANES = 8, WORDS = 12, ROW_BYTES = 4 * WORDS, HEIGHT = 11 };

/* A block goes from one image to another. Its corners are in bytes and rows. */
static const struct move {
    cl_image_format format;
    int texel_bytes, rows;
    const char *access[2];
    cl_int2 from, to;
} moves[] = {
    {{CL_R, CL_UNSIGNED_INT8}, 1, 1, {"read_only", "write_only"}, {{3, 2}}, {{8, 10}}},
    {{CL_RG, CL_UNORM_INT8}, 2, 2, {"read_write", "write_only"}, {{14, 9}}, {{16, 0}}},
    /* The blocks below leave the image, where reads are clamped and writes are dropped. */
    {{CL_RGBA, CL_UNORM_INT8}, 4, 4, {"read_only", "read_write"}, {{-8, -1}}, {{28, 8}}},
    {{CL_R, CL_FLOAT}, 4, 8, {"read_write", "read_write"}, {{28, 6}}, {{-4, -2}}},
};

static cl_mem create_image(const struct move *move, void *pixels)
{
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = ROW_BYTES / move->texel_bytes,
                           .image_height = HEIGHT};
    cl_mem image =
        clCreateImage(session.context, CL_MEM_COPY_HOST_PTR, &move->format, &shape, pixels, NULL);
    assert_non_null(image);
    return image;
}

static int clamp(int value, int highest)
{
    return value < 0 ? 0 : value < highest ? value : highest;
}

static void move_on_host(const struct move *move, uint8_t from[][ROW_BYTES],
                         uint8_t to[][ROW_BYTES])
{
    for (int row = 0; row < move->rows; row++) {
        for (int lane = 0; lane < LANES; lane++) {
            const uint8_t *source = &from[clamp(move->from.s[1] + row, HEIGHT - 1)]
                                         [clamp(move->from.s[0] + 4 * lane, ROW_BYTES - 4)];
            int x = move->to.s[0] + 4 * lane, y = move->to.s[1] + row;
            for (int i = 0; i < 4 && x == clamp(x, ROW_BYTES - 4) && y == clamp(y, HEIGHT - 1); i++)
                to[y][x + i] = source[i] ^ lane;
        }
    }
}

static void check_move(const struct move *move, uint64_t seed)
{
    static const char source[] =
        "__attribute__((intel_reqd_sub_group_size(8)))\n"
        "kernel void run(FROM image2d_t from, TO image2d_t to, int2 source, int2 target) {\n"
        "    WRITE(to, target, READ(from, source) ^ get_sub_group_local_id() * 0x01010101);\n"
        "}";
    char options[192];
    snprintf(options, sizeof options,
             "-cl-std=CL3.0 -DFROM=%s -DTO=%s -DREAD=intel_sub_group_block_read%.0d "
             "-DWRITE=intel_sub_group_block_write%.0d",
             move->access[0], move->access[1], move->rows & ~1, move->rows & ~1);
    uint8_t pixels[2][HEIGHT][ROW_BYTES], seen[HEIGHT][ROW_BYTES];
    random_fill(&seed, pixels, sizeof pixels);
    cl_mem from = create_image(move, pixels[0]), to = create_image(move, pixels[1]);
    cl_kernel kernel = build_kernel(source, options, "run");
    SET_ARGUMENT(kernel, 0, from);
    SET_ARGUMENT(kernel, 1, to);
    SET_ARGUMENT(kernel, 2, move->from);
    SET_ARGUMENT(kernel, 3, move->to);
    launch_1d(kernel, LANES, LANES);
    assert_success(clEnqueueReadImage(session.queue, to, CL_TRUE, (size_t[3]){0},
                                      (size_t[]){ROW_BYTES / move->texel_bytes, HEIGHT, 1}, 0, 0,
                                      seen, 0, NULL, NULL));
    move_on_host(move, pixels[0], pixels[1]);
    assert_memory_equal(seen, pixels[1], sizeof seen);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(from));
    assert_success(clReleaseMemObject(to));
}

static void blocks_of_images_move_unconverted(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(moves); i++)
        check_move(&moves[i], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(required_sizes_agree_with_the_host),
        cmocka_unit_test(blocks_of_images_move_unconverted),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
