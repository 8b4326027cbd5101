/* Work-items that wait for each other, or for the host, come to an end. */
#include "tests/support/session.h"

#include <stdatomic.h>
#include <stdio.h>

enum { ITEMS = 128 };

/* Each party waits until all later ones have had their turn, and then takes a number. */
static void wait_for_later_ones(const char *options, const char *party, const char *parties,
                                const char *extra)
{
    char source[1024];
    snprintf(source, sizeof source,
             "kernel void run(global uint *out, global atomic_uint *turn) {"
             "    uint l = get_local_id(0), own[4] = {0, l, 2 * l, 3 * l}, me = %s, all = %s;"
             "    out[l] = 0; %s"
             "    if (l %% (get_local_size(0) / all)) return;"
             "    while (atomic_load(turn) != all - 1 - me) own[l & 3] ^= 0;"
             "    out[l] += atomic_exchange(turn, all - me) + me - all + 1 + own[l & 3]; }",
             party, parties, extra);
    cl_kernel kernel = build_kernel(source, options, "run");
    cl_uint results[ITEMS], zero = 0;
    cl_mem out = create_buffer(sizeof results, NULL), turn = create_buffer(sizeof zero, &zero);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, turn);
    launch_1d(kernel, ITEMS, ITEMS);
    cl_uint count = 0;
    read_buffer(out, sizeof results, results);
    read_buffer(turn, sizeof count, &count);
    assert_true(count > 1);
    for (cl_uint l = 0; l < ITEMS; l += ITEMS / count)
        assert_int_equal(results[l], l % 4 * l);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(turn));
    assert_success(clReleaseKernel(kernel));
}

static void sub_groups_may_wait_for_later_ones(void **state)
{
    (void)state;
    static const char *const extras[] = {"", "barrier(1);", "out[l] = sub_group_any(l > 999);",
                                         "out[l] = work_group_reduce_min(l);"};
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        wait_for_later_ones("-cl-std=CL3.0", "get_sub_group_id()", "get_num_sub_groups()",
                            extras[i]);
}

static void work_items_may_wait_for_later_ones(void **state)
{
    (void)state;
    wait_for_later_ones("-cl-std=CL3.0", "l", "get_local_size(0)", "");
    wait_for_later_ones("-cl-std=CL3.0", "l", "get_local_size(0)",
                        "out[l] = work_group_scan_inclusive_add(1u) - l - 1;");
    wait_for_later_ones("-cl-std=CL3.0 -cl-opt-disable", "l", "get_local_size(0)", "barrier(1);");
}

/* The reads of `data` lie outside the loops that wait, and yet must not move past them. */
static void volatile_local_data_is_read_after_the_wait(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void run(global int *out, int n) {"
                     "    volatile local int data, sent, taken; int sum = 0;"
                     "    data = sent = taken = 0; barrier(CLK_LOCAL_MEM_FENCE);"
                     "    if (get_local_id(0) == 1) for (int k = 1; k <= n; k++) {"
                     "        data = k; sent = k; while (taken != k); }"
                     "    else if (get_local_id(0) == 0) { for (int k = 1; k <= n; k++) {"
                     "        while (sent != k); sum += data; taken = k; } *out = sum; } }",
                     NULL, "run");
    cl_int n = 100, sum = 0;
    cl_mem out = create_buffer(sizeof sum, NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, n);
    launch_1d(kernel, ITEMS, ITEMS);
    read_buffer(out, sizeof sum, &sum);
    assert_int_equal(sum, 5050);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

/* A buffer that is only counted into would otherwise get the counts at the end. */
static void the_host_sees_a_count_while_the_kernel_waits(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "atomic_fetch_add((global atomic_int *)signal, 1); while (!*reply);",
        "atomic_inc(signal); while (!atomic_or(reply, 0));"};
    for (size_t b = 0; b < COUNT_OF(bodies); b++) {
        char source[256];
        snprintf(source, sizeof source,
                 "kernel void run(global int *signal, volatile global int *reply) { %s }",
                 bodies[b]);
        cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "run");
        static _Alignas(128) atomic_int words[2][32];
        cl_mem buffers[2];
        for (cl_uint i = 0; i < 2; i++) {
            words[i][0] = 0;
            buffers[i] =
                clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, sizeof(int), words[i], NULL);
            SET_ARGUMENT(kernel, i, buffers[i]);
        }
        assert_success(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &(size_t){1}, NULL, 0,
                                              NULL, NULL));
        assert_success(clFlush(session.queue));
        while (!words[0][0])
            continue;
        words[1][0] = 1;
        assert_success(clFinish(session.queue));
        assert_int_equal(words[0][0], 1);
        for (cl_uint i = 0; i < 2; i++)
            assert_success(clReleaseMemObject(buffers[i]));
        assert_success(clReleaseKernel(kernel));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sub_groups_may_wait_for_later_ones),
        cmocka_unit_test(work_items_may_wait_for_later_ones),
        cmocka_unit_test(volatile_local_data_is_read_after_the_wait),
#ifndef WEFT_OPENMP
        cmocka_unit_test(the_host_sees_a_count_while_the_kernel_waits),
#endif
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
