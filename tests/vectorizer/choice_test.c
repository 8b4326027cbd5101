/* The vectorizer finds the shapes that speed depends on. Its report says what it found. */
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 8 * COLUMNS * ROWS };

struct example {
    const char *name, *body;
    const char *wanted, *unwanted; /* in the report */
};

/* `x` and `y` are the ids, and `i` their linear index. `n` is COLUMNS, and `k` is 2. */
static const struct example examples[] = {
    {"bounds_check", "if (x < n) out[i] = in[i];", "contiguous: 2", "divergent"},
    {"joined_bounds", "if (((x - k) | (n - 1 - y)) >= 0) out[i] = in[i];", "contiguous: 2",
     "divergent"},
    {"unsigned_index", "out[i] = in[(uint)i + (uint)n];", "contiguous: 2", "scattered"},
    {"clamped_index", "out[i] = in[y * n + clamp(x - 1, 0, n - 1)];", "contiguous: 2", "scattered"},
    {"divided_index", "out[x] = in[x / n * 7 + x % n];", "contiguous: 2", "scattered"},
    {"reversed_index", "out[i] = in[y * n + n - 1 - x];", "reversed: 1", "scattered"},
    {"flipped_index", "out[i] = in[63 - get_local_id(0)];", "reversed: 1", "scattered"},
    {"stride_in_an_argument", "out[x] = in[x * k];", "interleaved: 1", "scattered"},
    {"record", "float4 v = vload4(i, in); out[i] = v.x * v.y + v.z * v.w;", "interleaved: 1",
     "scattered"},
    {"components_alike", "vstore4(vload4(i, in) * (float4)(5, 7, 3, n) + 1, i, out);", "packed: 2",
     "scattered"},
    {"components_mixed", "float4 v = vload4(i, in); vstore4(v * v.yzwx, i, out);", "interleaved: 2",
     "packed"},
    {"record_after_a_ragged_loop",
     "float4 s = 0; int j = i; do s += vload4(j, out); while ((j += n) < 5 * n / 3); vstore4(s, i, "
     "out);",
     "interleaved: 2", "scattered"},
    {"record_in_place", "for (int j = 0; j < 2; j++) out[x * 2 + j] *= n + j;", "interleaved: 2",
     "spaced"},
    {"rows_in_dimension_0", "out[x * (n / 16) + y] = in[x * (n / 16) + y];", "along dimension 1",
     "scattered"},
    {"uniform_loop", "float s = 0; for (int j = 0; j < n; j++) s += in[j] * in[i + j]; out[i] = s;",
     "contiguous: 2", "divergent"},
    {"divergent_loop", "float s = in[i]; while (s < n) s = s * s + 1.5f; out[i] = s;",
     "divergent loops: 1", "scattered"},
    {"private_array",
     "float a[64]; for (int j = 0; j < n; j++) a[j & 63] = in[i] * j; out[i] = a[n / 7];",
     "private store: contiguous", "spaced"},
    {"small_private_array",
     "float a[24]; for (int j = 0; j < 24; j++) a[j] = in[i] / j + sqrt(in[i] + j) / (j - x); "
     "out[i] = a[3] + a[20];",
     "contiguous: 2", "scattered"},
    {"private_pointer",
     "float a[64], *p = a; __builtin_memset(a, 0, (size_t)(n / 4) * 4);"
     "for (int j = 0; j < n / 5; j++) *p++ = in[i] * j; out[i] = a[n / 7];",
     "private store: contiguous", "spaced"},
    {"barrier_with_scope",
     "work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group); if (x < n) out[i] = in[i];",
     "contiguous: 2", "divergent"},
    {"pointer_across_barriers",
     "in += i; for (int j = 0; j < n / 64; j++, in += n) { barrier(CLK_GLOBAL_MEM_FENCE); out[i] "
     "+= *in; }",
     "after barrier 1: width", "scattered"},
    {"small_table", "static constant float table[] = {3, 1, 4, 1, 5}; out[i] = table[(int)in[i]];",
     "looked up: 1", "scattered"},
    {"ragged_gathers", "int at = i; while (in[at] > 0) at = as_int(in[at]); out[i] = at;",
     "may try code that is", "lane by lane"},
    {"shared_counter", "out[i] = atomic_inc((global int *)in);", "atomic: combined",
     "lane by lane"},
    {"retry_loop",
     "float s = 0; for (int j = 0; j < n; j++) s += in[i + j]; volatile global int *sum = (global "
     "int *)out; int old;"
     "do old = *sum; while (atomic_cmpxchg(sum, old, as_int(as_float(old) + s)) != old);",
     "contiguous: 1", "scalar"},
    {"retry_loop_with_result",
     "float s = 0; for (int j = 0; j < n; j++) s += in[i + j]; union { uint u; float f; } now, "
     "old, next;"
     "now.f = out[0]; do { old.f = now.f; next.f = old.f + s;"
     "now.u = atomic_cmpxchg((volatile global uint *)out, old.u, next.u); } while (now.u != "
     "old.u); out[i + 1] = now.f;",
     "width", "scalar"},
    {"lock",
     "global int *lock = (global int *)in; while (atomic_xchg(lock, 1)) {} out[0]++; "
     "atomic_xchg(lock, 0);",
     "may wait for another work-item", "width"},
};

static void is_reported(void **state)
{
    static const float zeros[WORDS];
    const struct example *example = *state;
    char source[1024];
    snprintf(source, sizeof source,
             "kernel void run(global float *out, global float *in, int n, int k) {\n"
             "int x = get_global_id(0), y = get_global_id(1), i = y * n + x;\n%s }",
             example->body);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "run");
    cl_mem out = create_buffer(sizeof zeros, zeros), in = create_buffer(sizeof zeros, zeros);
    cl_int n = COLUMNS, k = 2;
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, n);
    SET_ARGUMENT(kernel, 3, k);
    char *report = report_of_launch(kernel);
    if (!strstr(report, example->wanted) || strstr(report, example->unwanted))
        fail_msg("expected '%s' and no '%s' in: %s", example->wanted, example->unwanted, report);
    free(report);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
}

static void bound_value_may_change(void **state)
{
    (void)state;
    cl_int values[4 * COLUMNS], results[COLUMNS];
    for (cl_int i = 0; i < 4 * COLUMNS; i++)
        values[i] = i;
    cl_kernel kernel = build_kernel("kernel void run(global int *out, global int *in, int stride)"
                                    "{ int i = get_global_id(0); out[i] = in[i * stride]; }",
                                    NULL, "run");
    cl_mem out = create_buffer(sizeof results, NULL), in = create_buffer(sizeof values, values);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    static const cl_int strides[] = {2, 3, 2, 0, 4};
    for (size_t round = 0; round < COUNT_OF(strides); round++) {
        SET_ARGUMENT(kernel, 2, strides[round]);
        launch_1d(kernel, COLUMNS, 0);
        read_buffer(out, sizeof results, results);
        for (cl_int i = 0; i < COLUMNS; i++)
            assert_int_equal(results[i], i * strides[round]);
    }
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
}

int main(void)
{
    ask_for_reports();
    struct CMUnitTest tests[COUNT_OF(examples) + 1] = {cmocka_unit_test(bound_value_may_change)};
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        tests[i + 1] = (struct CMUnitTest){.name = examples[i].name,
                                           .test_func = is_reported,
                                           .initial_state = (void *)&examples[i]};
    return cmocka_run_group_tests(tests, session_open, session_close);
}
