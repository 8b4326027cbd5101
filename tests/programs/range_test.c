/* ND-ranges: every work-item runs once with the right ids, however the groups are chosen. */
#include "driver/code/local_size.h"
#include "tests/programs/building.h"

#include <stdlib.h>

/* Each work-item adds 1 to its own counter, and 100 more if its ids do not add up. */
static const char source[] =
    "kernel void hidden(global int *out) { out[get_global_linear_id()] += 1; }"
    "kernel void visible(global int *out) {"
    "    int wrong = 0;"
    "    for (int d = 0; d < 3; d++) {"
    "        size_t start = get_group_id(d) * get_enqueued_local_size(d);"
    "        wrong |= get_global_id(d) != get_global_offset(d) + start + get_local_id(d);"
    "        wrong |= get_local_size(d) != min(get_enqueued_local_size(d), get_global_size(d) - "
    "start);"
    "    }"
    "    barrier(CLK_GLOBAL_MEM_FENCE);"
    "    out[get_global_linear_id()] += 1 + 100 * wrong; }";

struct shape {
    cl_uint dimensions;
    size_t offset[3], global[3], local[3];
};

static void assert_each_runs_once(cl_kernel kernel, const struct shape *shape)
{
    size_t count = 1;
    for (cl_uint i = 0; i < shape->dimensions; i++)
        count *= shape->global[i];
    int *counters = calloc(count + 1, sizeof *counters);
    cl_mem out = create_buffer((count + 1) * sizeof *counters, counters);
    SET_ARGUMENT(kernel, 0, out);
    assert_success(clEnqueueNDRangeKernel(session.queue, kernel, shape->dimensions, shape->offset,
                                          shape->global, shape->local[0] ? shape->local : NULL, 0,
                                          NULL, NULL));
    read_buffer(out, (count + 1) * sizeof *counters, counters);
    for (size_t i = 0; i <= count; i++)
        assert_int_equal(counters[i], i < count);
    assert_success(clReleaseMemObject(out));
    free(counters);
}

static void each_work_item_runs_once(void **state)
{
    (void)state;
    static const struct shape shapes[] = {
        {1, {0}, {1}, {0}},
        {1, {0}, {0}, {0}},
        {2, {0}, {5, 0}, {5, 1}},
        {1, {7}, {100003}, {0}},
        {1, {0}, {16384}, {8192}},
        {1, {3}, {1000}, {48}},
        {1, {(size_t)1 << 40}, {96}, {32}},
        {2, {1, 2}, {3, 1001}, {0}},
        {2, {0}, {64, 48}, {16, 16}},
        {3, {1, 2, 3}, {17, 9, 5}, {4, 4, 2}},
        {3, {0}, {12, 10, 14}, {3, 5, 7}},
        {3, {0}, {131, 7, 11}, {0}},
    };
    cl_program program = build_program(source, "-cl-std=CL3.0");
    cl_kernel kernels[2];
    assert_success(clCreateKernelsInProgram(program, 2, kernels, NULL));
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        for (size_t j = 0; j < COUNT_OF(shapes); j++)
            assert_each_runs_once(kernels[i], &shapes[j]);
        assert_success(clReleaseKernel(kernels[i]));
    }
    assert_success(clReleaseProgram(program));
}

static cl_int try_launch(cl_kernel kernel, struct shape shape)
{
    return clEnqueueNDRangeKernel(session.queue, kernel, shape.dimensions, shape.offset,
                                  shape.global, shape.local, 0, NULL, NULL);
}

static void bad_ranges_are_refused(void **state)
{
    (void)state;
    static const struct {
        struct shape shape;
        cl_int status;
        const char *message;
    } cases[] = {
        {{0, {0}, {1}, {1}}, CL_INVALID_WORK_DIMENSION, "work_dim is 0"},
        {{1, {SIZE_MAX}, {2}, {1}}, CL_INVALID_GLOBAL_OFFSET, "overflows in dimension 0"},
        {{2, {0}, {SIZE_MAX, 2}, {1, 1}}, CL_INVALID_GLOBAL_WORK_SIZE, "more work-items"},
        {{2, {0}, {4, 4}, {4, 0}}, CL_INVALID_WORK_GROUP_SIZE, "0 in dimension 1"},
        {{1, {0}, {9000}, {9000}}, CL_INVALID_WORK_ITEM_SIZE, "limit of 8192"},
        {{2, {0}, {100, 100}, {100, 100}}, CL_INVALID_WORK_GROUP_SIZE, "10000 work-items"},
        {{1, {0}, {1000}, {48}},
         CL_INVALID_WORK_GROUP_SIZE,
         "local size 48 does not divide global size 1000 in dimension 0"},
    };
    static const char *const uniform_options[] = {"", "-cl-std=CL3.0 -cl-uniform-work-group-size"};
    for (size_t i = 0; i < COUNT_OF(uniform_options); i++) {
        cl_kernel kernel = build_kernel("kernel void k(void) {}", uniform_options[i], "k");
        for (size_t j = 0; j < COUNT_OF(cases); j++) {
            assert_status(try_launch(kernel, cases[j].shape), cases[j].status);
            assert_message_has(cases[j].message);
        }
        assert_success(clReleaseKernel(kernel));
    }
    cl_kernel kernel = build_kernel(
        "__attribute__((reqd_work_group_size(2, 2, 1))) kernel void k(void) {}", NULL, "k");
    assert_status(try_launch(kernel, (struct shape){1, {0}, {4}, {2}}), CL_INVALID_WORK_GROUP_SIZE);
    assert_success(try_launch(kernel, (struct shape){2, {0}, {4, 4}, {2, 2}}));
    assert_success(clReleaseKernel(kernel));
    kernel = build_kernel("kernel void k(void) { volatile char huge[100 << 20]; huge[0] = 1; }",
                          NULL, "k");
    assert_status(try_launch(kernel, (struct shape){1, {0}, {1}, {1}}), CL_OUT_OF_RESOURCES);
    assert_message_has("private memory");
    assert_success(clReleaseKernel(kernel));
}

static void the_suggested_size_is_the_one_used(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global ulong *out) { out[0] = "
                                    "get_local_size(0); out[1] = get_local_size(1); }",
                                    NULL, "k");
    const size_t global[] = {360, 77};
    size_t suggested[2], used[2];
    cl_mem out = create_buffer(sizeof used, NULL);
    SET_ARGUMENT(kernel, 0, out);
    assert_success(EXTENSION(clGetKernelSuggestedLocalWorkSizeKHR)(session.queue, kernel, 2, NULL,
                                                                   global, suggested));
    launch(kernel, 2, global, NULL);
    read_buffer(out, sizeof used, used);
    assert_memory_equal(suggested, used, sizeof used);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static uint64_t items_of(const struct weft_range *range)
{
    for (int i = 0; i < 3; i++)
        assert_in_range(range->local_size[i], 1, range->global_size[i]);
    return range->local_size[0] * range->local_size[1] * range->local_size[2];
}

static void chosen_sizes_keep_their_promises(void **state)
{
    (void)state;
    static const uint64_t sizes[] = {1, 2, 7, 48, 64, 1000, 1021, 4096, 1 << 20};
    enum { COUNT = COUNT_OF(sizes) };
    for (unsigned i = 0; i < COUNT * COUNT * COUNT * 8; i++) {
        struct weft_range range = {.global_size = {sizes[i % COUNT], sizes[i / COUNT % COUNT],
                                                   sizes[i / COUNT / COUNT % COUNT]}};
        unsigned threads = 1U << i % 8;
        uint64_t most = i % 5 ? 8192 : 4;
        local_size_for_application(&range, most, true, threads);
        assert_in_range(items_of(&range), 1, most);
        for (int j = 0; j < 3; j++)
            assert_int_equal(range.global_size[j] % range.local_size[j], 0);

        struct weft_code code = {
            .row_width = 1U << i % 7, .row_count = 1 + i % 2, .lane_dimension = i % 11 % 2};
        local_size_for_code(&range, &code, threads);
        assert_in_range(items_of(&range), 1, 8192);
        uint64_t row = range.local_size[code.lane_dimension];
        assert_true(row % code.row_width == 0 || row == range.global_size[code.lane_dimension]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_work_item_runs_once),
        cmocka_unit_test(bad_ranges_are_refused),
        cmocka_unit_test(the_suggested_size_is_the_one_used),
        cmocka_unit_test(chosen_sizes_keep_their_promises),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
