/* The larger functions of a huge kernel stay calls. */
#include "tests/support/session.h"

#include <stdio.h>

enum { ITEMS = 8 };

/* `body` sets `x` to the work-item's id. LONG makes a function too long to be inlined. */
static void run_huge(const char *functions, const char *body)
{
    char source[2048];
    snprintf(source, sizeof source,
             "#define TEN(s) s s s s s s s s s s\n"
             "#define LONG TEN(TEN(x ^= x >> 7 & get_global_id(0) >> 9;))\n"
             "uint one(uint x) { LONG return x; }"
             "uint ten(uint x) { TEN(x = one(x);) return x; }"
             "uint many(uint x) { TEN(TEN(x = ten(x);)) return x; } %s"
             "kernel void run(global uint *out) {"
             "    uint x = get_global_id(0); %s; out[get_global_id(0)] = many(x); }",
             functions, body);
    cl_kernel kernel = build_kernel(source, NULL, "run");
    cl_uint results[ITEMS];
    cl_mem out = create_buffer(sizeof results, NULL);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, ITEMS, ITEMS);
    read_buffer(out, sizeof results, results);
    for (cl_uint i = 0; i < ITEMS; i++)
        assert_int_equal(results[i], i);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void a_function_may_lose_its_last_call(void **state)
{
    (void)state;
    run_huge("uint spare(uint x) { LONG return x + 1; }"
             "uint maybe(uint x, int wanted) { return wanted ? spare(x) : x; }",
             "int never = 0; if (never) x = spare(x); x = maybe(x, 0)");
}

static void structures_by_value_keep_their_alignment(void **state)
{
    (void)state;
    run_huge("typedef struct __attribute__((aligned(64))) { uint words[16]; } record;"
             "uint pick(uint x, record r) { LONG return r.words[x]; }",
             "record r; for (int k = 0; k < 16; k++) r.words[k] = k; x = pick(x, r)");
}

static void a_function_may_wait_for_a_later_work_item(void **state)
{
    (void)state;
    run_huge("uint take_turn(uint x, volatile local uint *turn) {"
             "    LONG while (atomic_cmpxchg(turn, x, x - 1) != x); return x; }",
             "local uint turn; if (!x) turn = get_local_size(0) - 1; barrier(CLK_LOCAL_MEM_FENCE);"
             "x = take_turn(x, &turn)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_may_lose_its_last_call),
        cmocka_unit_test(structures_by_value_keep_their_alignment),
        cmocka_unit_test(a_function_may_wait_for_a_later_work_item),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
