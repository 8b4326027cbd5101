/* Each 32 consecutive work-items may exchange data in local memory with no barrier, in groups of
 * any shape. */
#include "child.h"
#include "tests/support/session.h"
#include "tests/support/skipping.h"

#include <stdio.h>

enum { WARP = 32, MOST_ITEMS = 256, GROUPS = 3 };

/* Each body leaves a work-item's result in `word`. Its warp has `count` work-items. */
static const char head[] =
    "kernel void run(global uint *out, local QUALIFIER uint *all) {"
    "  uint me = get_local_linear_id(), lane = me % 32, word = 7 * me + 1 + EXTRA;"
    "  uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);"
    "  uint count = min(32u, size - (me - lane));"
    "  local QUALIFIER uint *cells = all + (me - lane);";

struct exchange {
    const char *body;
    cl_uint (*expected)(cl_uint first, cl_uint lane, cl_uint count);
};

static cl_uint sum_of(cl_uint first, cl_uint count)
{
    return count * (7 * first + 1) + 7 * count * (count - 1) / 2;
}

static cl_uint scanned(cl_uint first, cl_uint lane, cl_uint count)
{
    (void)count;
    return sum_of(first, lane + 1);
}

static cl_uint total(cl_uint first, cl_uint lane, cl_uint count)
{
    (void)lane;
    return sum_of(first, count);
}

static cl_uint last(cl_uint first, cl_uint lane, cl_uint count)
{
    return sum_of(first + count - 1, 1) * (lane == count - 1 ? 3 : 1);
}

static const struct exchange exchanges[] = {
    {"cells[lane] = word;"
     "for (uint d = 1; d < 32; d *= 2) if (lane >= d) cells[lane] += cells[lane - d];"
     "word = cells[lane];",
     scanned},
    {"cells[lane] = 0; barrier(CLK_LOCAL_MEM_FENCE);"
     "for (uint j = 0; j < count; j++) cells[(lane + j) % count] += word;"
     "barrier(CLK_LOCAL_MEM_FENCE); word = cells[lane];",
     total},
    /* The same test on both sides invites LLVM to copy the load into each way. */
    {"if (lane == count - 1) *cells = word;"
     "word = *cells;"
     "if (lane == count - 1) { out[1000] = 0; word *= 3; }",
     last},
};

static void check(const struct exchange *exchange, const char *options, const size_t (*shapes)[3],
                  size_t shape_count)
{
    char source[1024];
    snprintf(source, sizeof source, "%s%s out[get_group_id(0) * size + me] = word; }", head,
             exchange->body);
    cl_kernel kernel = build_kernel(source, options, "run");
    cl_uint results[(GROUPS + 1) * MOST_ITEMS];
    cl_mem out = create_buffer(sizeof results, NULL);
    SET_ARGUMENT(kernel, 0, out);
    assert_success(clSetKernelArg(kernel, 1, MOST_ITEMS * sizeof(cl_uint), NULL));
    for (size_t s = 0; s < shape_count; s++) {
        const size_t *shape = shapes[s], range[3] = {GROUPS * shape[0], shape[1], shape[2]};
        cl_uint size = (cl_uint)(shape[0] * shape[1] * shape[2]);
        assert_success(
            clEnqueueNDRangeKernel(session.queue, kernel, 3, NULL, range, shape, 0, NULL, NULL));
        read_buffer(out, sizeof results, results);
        for (cl_uint i = 0; i < GROUPS * size; i++) {
            cl_uint lane = i % size % WARP, first = i % size - lane;
            if (results[i] !=
                exchange->expected(first, lane, size - first < WARP ? size - first : WARP))
                fail_msg("work-item %u in groups of %zu x %zu x %zu, with %s: %s", i, shape[0],
                         shape[1], shape[2], options, exchange->body);
        }
    }
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

#define OPTIONS(qualifier, extra) "-cl-std=CL3.0 -DQUALIFIER=" #qualifier " -DEXTRA=" #extra

/* A kernel's fifth shape gets the variant for any size. */
static void groups_of_any_shape(void **state)
{
    (void)state;
    static const size_t shapes[][3] = {{128, 1, 1}, {16, 4, 2}, {2, 1, 1}, {10, 7, 1}, {5, 3, 4},
                                       {75, 1, 1},  {8, 8, 1},  {4, 4, 1}, {20, 1, 1}, {96, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        check(&exchanges[i], OPTIONS(, 0), shapes, 5);
        check(&exchanges[i], OPTIONS(volatile, 0), shapes + 5, 5);
    }
}

static void with_sub_groups_or_unoptimized(void **state)
{
    (void)state;
    static const size_t shapes[][3] = {{72, 1, 1}, {8, 8, 1}};
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        check(&exchanges[i], OPTIONS(, sub_group_reduce_add(0)), shapes, COUNT_OF(shapes));
        check(&exchanges[i], OPTIONS(, 0) " -cl-opt-disable", shapes, COUNT_OF(shapes));
    }
}

int main(void)
{
    if (!named_cpu_is_runnable())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_of_any_shape),
        cmocka_unit_test(with_sub_groups_or_unoptimized),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
