/* Code whose result OpenCL C leaves open, or that breaks a rule which other CPU drivers forgive,
 * gives one result under all settings. */
#include "cpus.h"
#include "tests/support/session.h"
#include "tests/support/skipping.h"

#include <math.h>
#include <stdio.h>

enum { ITEMS = 192 };

/* `body` sets `result` from `x`, which is the work-item's id, read from memory. */
static void run(const char *options, const char *functions, const char *body,
                cl_ulong results[ITEMS])
{
    cl_uint ids[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        ids[i] = i;
    char source[2048];
    snprintf(source, sizeof source,
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n%s\n"
             "kernel void run(global ulong *out, global const uint *in, int one) {"
             "    int i = get_global_id(0); uint x = in[i]; ulong result = 0; %s;"
             "    out[i] = result; }",
             functions, body);
    cl_kernel kernel = build_kernel(source, options, "run");
    cl_mem out = create_buffer(ITEMS * sizeof *results, NULL), in = create_buffer(sizeof ids, ids);
    cl_int one = 1;
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, one);
    launch_1d(kernel, ITEMS, 64);
    read_buffer(out, ITEMS * sizeof *results, results);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseKernel(kernel));
}

#define CHECK_WITH(options, functions, body, expected)                                             \
    do {                                                                                           \
        cl_ulong results[ITEMS];                                                                   \
        run("-w " options, functions, body, results);                                              \
        for (cl_uint x = 0; x < ITEMS; x++)                                                        \
            assert_int_equal(results[x], expected);                                                \
    } while (0)
#define CHECK(body, expected) CHECK_WITH("", "", body, expected)

#define REALS NAN, INFINITY, -INFINITY, -1.5, 300.5, -300.5, 60000, 3e9, -3e9, 1e19, 1e30, 0.5
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

struct real_type {
    const char *name;
    int digits;
    double end; /* values from here on are infinite */
};

/* The nearest value that both types hold; for a NaN, the lowest. */
static cl_ulong converted(double value, struct real_type real, int bits, bool is_signed)
{
    double end = fmin(ldexp(1, bits - is_signed), real.end);
    double highest = end - fmax(1, ldexp(end, -real.digits));
    double lowest = !is_signed ? 0 : end == real.end ? -highest : -end;
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    value = ldexp(rint(ldexp(fraction, real.digits)), exponent - real.digits);
    value = trunc(fmin(fmax(value, lowest), highest));
    return is_signed ? (cl_ulong)(cl_long)value : (cl_ulong)value;
}

/* Each value is converted at run time, and as a constant that the compiler folds. */
static void reals_convert_to_the_nearest_integer(void **state)
{
    (void)state;
    static const double values[] = {REALS};
    static const struct real_type reals[] = {
        {"half", 11, 65536}, {"float", 24, 0x1p128}, {"double", 53, INFINITY}};
    enum { VALUES = COUNT_OF(values), TYPES = 8 };
    _Static_assert(2 * VALUES * TYPES == ITEMS, "each work-item has a case");
    for (size_t r = 0; r < COUNT_OF(reals); r++) {
        char options[32];
        snprintf(options, sizeof options, "-w -DREAL=%s", reals[r].name);
        cl_ulong results[ITEMS];
        run(options,
            "constant double values[] = {" EXPANDED(
                REALS) "};\n"
                       "ulong convert(REAL v, uint type) {"
                       "    ulong all[] = {(uchar)v, (char)v, (ushort)v, (short)v, (uint)v,"
                       "                   (int)v,"
                       "                   (ulong)v, sizeof v > 2 ? convert_long(v) : (long)v};"
                       "    return all[type]; }",
            "if (x < 96) result = convert(values[x % 12], x / 12);"
            "_Pragma(\"unroll\") for (int k = 0; k < 12; k++)"
            "    if (x >= 96 && x % 12 == k) result = convert(values[k], x / 12 - 8)",
            results);
        for (unsigned x = 0; x < ITEMS; x++) {
            unsigned type = x / VALUES % TYPES;
            assert_int_equal(results[x],
                             converted(values[x % VALUES], reals[r], 8 << type / 2, type % 2));
        }
    }
}

static void an_unused_conversion_changes_nothing(void **state)
{
    (void)state;
    CHECK("int step = 9.0f / (one - 1); for (int k = 0; k < one; k++) result += x + k * step", x);
}

static void large_products_wrap_around(void **state)
{
    (void)state;
    CHECK("result = (i * 1103515245 & 0x7FFFFFFF) % 1000", (x * 1103515245U & 0x7FFFFFFF) % 1000);
    CHECK("int big = i << 12; result = big * big < 0", (x << 12) * (x << 12) >> 31);
}

static void unset_variables_have_a_value(void **state)
{
    (void)state;
    CHECK("int unset; if (unset) result = 1; result += x + 5", x + 5);
    CHECK_WITH("", "int first(int a, int b) { return a; }",
               "int sometimes; if (x & 1) sometimes = in[3], result = 7;"
               "result += first(x, sometimes)",
               x + 7 * (x & 1));
    CHECK_WITH("", "int maybe(int x) { if (x & 1) return 4; }", "result = maybe(x) * (x & 1) + 1",
               1 + 4 * (x & 1));
}

static void infinities_survive_relaxed_math(void **state)
{
    (void)state;
    CHECK_WITH("-cl-fast-relaxed-math", "",
               "float best = INFINITY; for (int k = 0; k < 3; k++) best = fmin(best, in[k] + x);"
               "result = best < INFINITY ? best : 999",
               x);
}

static void components_and_bit_counts_have_a_value(void **state)
{
    (void)state;
    CHECK("uint4 v = (uint4)(1, 2, 3, 4); v[x] += 10; result = v[x + 4]", 11 + x % 4);
    CHECK("result = __builtin_clz(x >> 8) + __builtin_ctz(x >> 8)", 64);
}

static void an_unsigned_index_may_step_back(void **state)
{
    (void)state;
    CHECK("uint own[4] = {1, 2, 3, 4}, *middle = own + 2; middle[(size_t)(x & 1) - 2] = 9;"
          "result = own[0] + 10 * own[1]",
          x & 1 ? 91 : 29);
}

static void far_pointers_differ(void **state)
{
    (void)state;
    CHECK("global const uint *p = in; for (uint k = 0; k < x % 3; k++) p += (long)one << 30;"
          "result = p == in",
          x % 3 == 0);
    CHECK("uint own[8], *p = own; own[x & 7] = x;"
          "for (uint k = 0; k < x % 3; k++) p += (long)one << 30;"
          "result = p != own ? 1000 : p[x & 7]",
          x % 3 ? 1000 : x);
}

/* Four bytes from `place` on, where each holds its own place. */
static cl_uint word_at(cl_uint place)
{
    return 0x03020100 + 0x01010101 * place;
}

static void words_may_start_at_any_byte(void **state)
{
    (void)state;
    CHECK("uchar own[40]; for (int k = 0; k < 40; k++) own[k] = k * one;"
          "result = *(uint *)(own + x % 31) + *(ushort *)(own + in[7])",
          word_at(x % 31) + (word_at(7) & 0xFFFF));
    CHECK("uchar own[40] = {0}; *(uint *)(own + x % 31) = 0x04030201; result = own[x % 31 + 3]", 4);
    CHECK("local uchar shared[64]; shared[get_local_id(0)] = get_local_id(0); barrier(1);"
          "result = *(local uint *)(shared + (x * 7 & 31))",
          word_at(x * 7 & 31));
    CHECK("uchar own[40]; for (int k = 0; k < 40; k++) own[k] = k * one;"
          "result = (*(uint8 *)(own + x % 5)).s1",
          word_at(x % 5 + 4));
}

static void a_private_array_has_a_margin(void **state)
{
    (void)state;
    CHECK("local uint shared[64]; shared[get_local_id(0)] = x; uint own[8];"
          "for (int k = 0; k < 8; k++) own[k] = k * x;"
          "own[-5 * (int)(x + 1)] = own[2000 * (x & 1) + x % 8]; barrier(1);"
          "result = shared[get_local_id(0)] + (own[-3000 * (int)(x & 1)] == 0x7654321)",
          x);
}

/* The thread's copy of the counters lies next to its local memory. */
static void a_count_past_the_end_spares_local_memory(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(
        "kernel void run(global uint *out, global uint *counts) {"
        "    local uint shared[64]; uint l = get_local_id(0); shared[l] = l; barrier(1);"
        "    atomic_inc(counts + l); barrier(1); out[l] = shared[l]; }",
        NULL, "run");
    cl_uint results[64];
    cl_mem out = create_buffer(sizeof results, NULL), counts = create_buffer(128, NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, counts);
    launch_1d(kernel, 64, 64);
    read_buffer(out, sizeof results, results);
    for (cl_uint i = 0; i < COUNT_OF(results); i++)
        assert_int_equal(results[i], i);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(counts));
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    if (!named_cpu_is_runnable())
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_convert_to_the_nearest_integer),
        cmocka_unit_test(an_unused_conversion_changes_nothing),
        cmocka_unit_test(large_products_wrap_around),
        cmocka_unit_test(unset_variables_have_a_value),
        cmocka_unit_test(infinities_survive_relaxed_math),
        cmocka_unit_test(components_and_bit_counts_have_a_value),
        cmocka_unit_test(an_unsigned_index_may_step_back),
        cmocka_unit_test(far_pointers_differ),
        cmocka_unit_test(words_may_start_at_any_byte),
        cmocka_unit_test(a_private_array_has_a_margin),
        cmocka_unit_test(a_count_past_the_end_spares_local_memory),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
