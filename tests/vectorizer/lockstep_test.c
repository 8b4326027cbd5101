/* Each 32 consecutive work-items may exchange data in local memory with no barrier, in groups of
 * any shape. */
#include "cpus.h"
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
    "  local QUALIFIER uint *cells = all + (me - lane);\n"
    "#define LOCKED { while (atomic_xchg(out + 999, 1)); out[998]++; atomic_xchg(out + 999, 0); }\n"
    "#ifdef LOCKS_BEFORE\n LOCKED \n#endif\n";
static const char tail[] = "\n#ifdef LOCKS_AFTER\n if (!lane) LOCKED \n#endif\n"
                           "out[get_group_id(0) * size + me] = word; }";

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

static cl_uint one(cl_uint first, cl_uint lane, cl_uint count)
{
    return first || lane || count;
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
    /* Two writes with no read between. */
    {"cells[lane] = 0; cells[count - 1 - lane] = lane ? 0 : word + 7 * (count - 1);"
     "barrier(CLK_LOCAL_MEM_FENCE); word = cells[count - 1] * (lane == count - 1 ? 3 : 1);",
     last},
    /* Lanes leave a loop in different rounds, and meet again. */
    {"cells[lane] = 0;"
     "for (uint j = 0; j <= lane; j++) cells[lane - j] += word;"
     "word = *cells;",
     total},
};

/* These read a volatile cell that several lanes may have written. */
static const struct exchange elections[] = {
    {"cells[1] = 0; *cells = lane; if (*cells == lane) atomic_inc(cells + 1);"
     "word = cells[1];",
     one},
    /* A sum without atomics: the tag tells whose write has won. */
    {"*cells = 0; uint sum;"
     "do { sum = lane << 27 | ((*cells & 0x7FFFFFF) + word); *cells = sum; } while (*cells != sum);"
     "word = *cells & 0x7FFFFFF;",
     total},
    /* The first lane fetches the warp's next piece of work. */
    {"cells[1] = 0; uint sum = 0, start = word - 7 * lane;"
     "for (;;) { if (!lane) *cells = atomic_inc(cells + 1);"
     "  uint next = *cells; if (next >= count) break; sum += start + 7 * next; }"
     "word = sum;",
     total},
};

static void check(const struct exchange *exchange, const char *options, const size_t (*shapes)[3],
                  size_t shape_count)
{
    char source[1024];
    snprintf(source, sizeof source, "%s%s%s", head, exchange->body, tail);
    cl_kernel kernel = build_kernel(source, options, "run");
    cl_uint results[(GROUPS + 1) * MOST_ITEMS] = {0};
    cl_mem out = create_buffer(sizeof results, results);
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
        check(&exchanges[i], OPTIONS(, work_group_reduce_add(0)) " -g -cl-opt-disable", shapes, 1);
    }
}

static void in_elections(void **state)
{
    (void)state;
    static const size_t shapes[][3] = {{72, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(elections); i++)
        check(&elections[i], OPTIONS(volatile, 0), shapes, 1);
}

static void beside_a_lock(void **state)
{
    (void)state;
    static const size_t shapes[][3] = {{72, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        check(&exchanges[i], OPTIONS(, 0) " -DLOCKS_AFTER", shapes, 1);
        check(&exchanges[i], OPTIONS(volatile, 0) " -DLOCKS_BEFORE", shapes, 1);
        check(&exchanges[i], OPTIONS(, sub_group_reduce_add(0)) " -DLOCKS_AFTER", shapes, 1);
    }
}

int main(void)
{
    if (!named_cpu_is_runnable())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_of_any_shape),
        cmocka_unit_test(with_sub_groups_or_unoptimized),
        cmocka_unit_test(in_elections),
        cmocka_unit_test(beside_a_lock),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
