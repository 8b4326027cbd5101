/* The language as people write it, beyond what the specification asks for. Whatever builds runs. */
#include "tests/programs/building.h"

#include <stdio.h>

#define CXX "-cl-std=CLC++2021"
#define OVERLOAD "__attribute__((overloadable)) "

enum { ITEMS = 256, SEED = 6 };

/* Work-items run `body` with x from 0 to 7, and it returns `result` for 6. `shared` starts as 0. */
struct example {
    const char *declarations, *body;
    int result;
    const char *options;
};

static const char *source_of(const struct example *example)
{
    static char source[2048];
    snprintf(source, sizeof source,
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n%s\n"
             "static int body(int x, global int *shared) { %s }\n"
             "kernel void k(global int *out) {"
             "    out[get_global_id(0)] = body(out[get_global_id(0)], out + %d); }",
             example->declarations, example->body, ITEMS);
    return source;
}

static void check_examples(const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        cl_int values[ITEMS + 1] = {0};
        for (cl_int i = 0; i < ITEMS; i++)
            values[i] = i % 8;
        cl_kernel kernel = build_kernel(source_of(example), example->options, "k");
        cl_mem out = create_buffer(sizeof values, values);
        SET_ARGUMENT(kernel, 0, out);
        launch_1d(kernel, ITEMS, 32);
        read_buffer(out, sizeof values, values);
        for (size_t i = SEED; i < ITEMS; i += 8)
            if (values[i] != example->result)
                fail_msg("%d in place of %d from: %s", values[i], example->result, example->body);
        assert_success(clReleaseMemObject(out));
        assert_success(clReleaseKernel(kernel));
    }
}

static void own_overloads_join_the_builtins(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {OVERLOAD "int fma(int a, int b, int c) { return 100; }",
         "return fma(x * 0.25f, 2.f, 0.f) + fma(x, x, x);", 103, ""},
        {"int max(int a, int b, int c) { return max(max(a, b), c); }",
         "return max(x, 9, 2) + max(x * 0.25f, 1.f) * 2;", 12, ""},
        {OVERLOAD "float sqrt(float a) { return 7; }", "return sqrt(x * 6.f) * sqrt(x * 6.0);", 42,
         ""},
        {"float norm(float2 v) { return dot(v, v); } int dot(int a); int dot(int a) { return -a; }",
         "return norm(x) + dot(x) + dot((float2)x, (float2)0.5f);", 72, "-cl-std=CL3.0"},
        {"template <class T> T max(T a, T b) { return a; }", "return max(x, 8);", 8, CXX},
        {"struct S { int v; }; namespace n { S min(S a, S b) { return a; } } using n::min;",
         "return min(x, 3) + min(S{10}, S{1}).v;", 13, CXX},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void literals_of_128_bits_compute(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"", "return (x * -7LL << 80) / (x + 1) >> 80;", -6, ""},
        {"",
         "return ((x * 1ULL << 80) + 5) % ((x * 1ULL << 70) | x / 7) + (x * 9ULL << 64) / "
         "(x + 1ULL << 64);",
         12, ""},
        {"", "return ((x * -1LL << 80) - 4) % (x * 1LL << 70);", -4, ""},
        {"",
         "return (float)(x * 1LL << 70) / 0x1p70f + (double)(x * 1ULL << 70) / 0x1p70 + "
         "(float)(x * 1ULL << 70) / 0x1p70f + (double)(x * 1LL << 70) / 0x1p70;",
         24, ""},
        {"",
         "return ((long long)(x * 0x1p70f) + (long long)(x * 0x1p70) + "
         "(unsigned long long)(x * 0x1p70f) + (unsigned long long)(x * 0x1p70)) >> 70;",
         24, ""},
        {"",
         "half h = x; return (long long)h + (unsigned long long)h + (half)(x * 1LL) + "
         "(half)(x * 1ULL) + (half)(h * 0.5L);",
         27, ""},
        {"",
         "return (x + 0x1p-100L - x) * 0x1p102L + 9.0L / x * 2 + (x * 1.5L >= 9) + "
         "(x * 1.5L == 9) + (x * 1.5L < 9);",
         9, ""},
        {"",
         "long double w = x * 1.5L; return (long long)w + (ulong)w + (uint)w + (float)w + "
         "(double)w + (x * 1ULL + 0.5L) + ((long)x + 0.5L) + ((float)x - 1.L * (uint)x);",
         58, ""},
        {"", "return __builtin_sqrtl(x * 6) + __builtin_lroundf(x * 0.25f);", 8, ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void empty_assembly_passes_values_on(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"__asm__(\"\");", "__asm__ volatile(\"\" ::: \"memory\"); return x;", 6, ""},
        {"", "int y; __asm__(\"\" : \"=r\"(y) : \"0\"(x + 1)); return y;", 7, ""},
        {"",
         "int a = 2; float b = 3;"
         "__asm__ volatile(\" \\n\" : \"+r\"(x), \"+m\"(a), \"+r\"(b) : \"r\"(shared) : \"cc\");"
         "return x * a + b;",
         15, ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void tail_recursion_is_a_loop(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"int sum(int n, int s) { if (!n) return s; int m = n - 1; return sum(m, s + n); }",
         "return sum(x, 0);", 21, "-g -cl-opt-disable"},
        {"int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }",
         "return factorial(x);", 720, ""},
        {"int odd(int); int even(int n) { return n ? odd(n - 1) : 10; }"
         "int odd(int n) { return n ? even(n - 1) : 1; }",
         "return even(x) + odd(x) + even(x + 1);", 12, ""},
        {"typedef struct { int n, s; } S; S step(S a) { return a.n ? step((S){a.n - 1, a.s + 2}) : "
         "a; }",
         "return step((S){x, 1}).s;", 13, ""},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void static_objects_are_made_once(void **state)
{
    (void)state;
#define OBJECT "struct S { int v; S(int x = 3) : v(x) {} ~S() { v = 0; } };"
    static const struct example examples[] = {
        {OBJECT "S one(4), two[2];", "return one.v + two[x & 1].v;", 7, CXX},
        {OBJECT "inline S one; template <int n> struct T { static S s; };"
                "template <int n> S T<n>::s(n);",
         "return one.v + T<5>::s.v;", 8, CXX},
        {OBJECT, "static S s(atomic_inc(shared) + 4); return s.v + *shared;", 5, CXX},
        {"",
         "static int once = atomic_inc(shared) + 2;"
         "return sub_group_reduce_add(once) / get_sub_group_size() + *shared;",
         3, CXX},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void other_extensions_run(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"int f(int x) { return x + get_work_dim(); } int g(int) __attribute__((alias(\"f\")));",
         "return g(x);", 7, ""},
        {"", "return sub_group_clustered_reduce_add(x, *shared + 2);", 13, "-cl-std=CL3.0"},
    };
    check_examples(examples, COUNT_OF(examples));
}

static void what_cannot_run_does_not_build(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"int f(int n) { return n < 2 ? 1 : f(n - 1) + f(n - 2); }", "return f(x);",
         "'f' calls itself before its last step"},
        {"__asm__(\"nop\");", "return x;", "assembly outside a function"},
        {"", "__asm__ goto(\"\" :::: end); end: return x;", "inline assembly"},
        {"", "int *p = __builtin_alloca(x); return *p;", "length is not a constant"},
        {"", "return __sync_fetch_and_add((global long long *)shared, 1);", "more than 64 bits"},
        {"long f(void) __asm__(\"llvm.x86.rdtsc\");", "return f();", "not defined"},
        {"int __weft_absent(void);", "return __weft_absent();", "not defined"},
        {"", "return __builtin_readcyclecounter() * x;", "invalid code"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct example example = {.declarations = cases[i][0], .body = cases[i][1]};
        assert_status(try_source(source_of(&example), NULL), CL_BUILD_PROGRAM_FAILURE);
        assert_log_has(cases[i][2]);
    }
}

static void memory_may_be_read_as_any_type(void **state)
{
    (void)state;
    const char *source = "#include \"" WEFT_SOURCE_FOLDER "/tests/programs/binaries/punned.cl\"";
    assert_int_equal(result_of_source(source, NULL), 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_overloads_join_the_builtins),
        cmocka_unit_test(literals_of_128_bits_compute),
        cmocka_unit_test(empty_assembly_passes_values_on),
        cmocka_unit_test(tail_recursion_is_a_loop),
        cmocka_unit_test(static_objects_are_made_once),
        cmocka_unit_test(other_extensions_run),
        cmocka_unit_test(what_cannot_run_does_not_build),
        cmocka_unit_test(memory_may_be_read_as_any_type),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
