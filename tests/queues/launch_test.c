/* Real kernels on the driver's threads and the host's. */
#include "tests/queues/tasks.h"

#include <fenv.h>
#include <float.h>

enum { GROUP = 16, MOST_GROUPS = 512, MOST_ITEMS = GROUP * MOST_GROUPS };

static cl_uint results[MOST_ITEMS];

/* One group runs on the host and many on all threads. Without denormals the quotient is 0, and when
 * rounding upward the sum is more than 1. */
static void each_kernel_has_its_own_float_mode(void **state)
{
    (void)state;
    const char *source =
        "kernel void probe(global uint *out, float least, float one, float bit) {"
        "  out[get_global_id(0)] = (as_uint(least * 0.5f) != 0) + 2 * (one + bit > one); }";
    cl_kernel kernels[] = {build_kernel(source, "-cl-denorms-are-zero", "probe"),
                           build_kernel(source, NULL, "probe")};
    cl_mem buffer = create_buffer(sizeof results, NULL);
    const float least = FLT_MIN, one = 1, bit = FLT_EPSILON / 4;
    fesetround(FE_UPWARD);
    for (unsigned round = 0; round < 8; round++) {
        cl_kernel kernel = kernels[round % 2];
        size_t items = round & 2 ? GROUP : MOST_ITEMS;
        SET_ARGUMENT(kernel, 0, buffer);
        SET_ARGUMENT(kernel, 1, least);
        SET_ARGUMENT(kernel, 2, one);
        SET_ARGUMENT(kernel, 3, bit);
        launch_1d(kernel, items, GROUP);
        read_buffer(buffer, sizeof results, results);
        for (size_t i = 0; i < items; i++)
            assert_int_equal(results[i], round % 2);
        volatile float sum = one, half = least;
        sum += bit;
        half /= 2;
        assert_true(sum > 1 && half > 0);
    }
    fesetround(FE_TONEAREST);
    assert_success(clReleaseKernel(kernels[0]) | clReleaseKernel(kernels[1]) |
                   clReleaseMemObject(buffer));
}

/* Each launch reads what other groups wrote in the one before, and takes very different times. */
static void a_chain_of_uneven_launches_keeps_its_order(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void pass(global const uint *in, global uint *out, uint turns) {"
                     "  local uint row[16];"
                     "  row[get_local_id(0)] = in[get_global_size(0) - 1 - get_global_id(0)];"
                     "  for (uint i = 0; i <= turns; i++) barrier(CLK_LOCAL_MEM_FENCE);"
                     "  out[get_global_id(0)] = row[15 - get_local_id(0)] + 1; }",
                     NULL, "pass");
    static const cl_uint zeros[MOST_ITEMS];
    cl_mem buffers[] = {create_buffer(sizeof zeros, zeros), create_buffer(sizeof zeros, zeros)};
    const size_t items = MOST_ITEMS, group = GROUP;
    enum { LAUNCHES = 200 };
    for (cl_uint i = 0; i < LAUNCHES; i++) {
        cl_uint turns = i % 16 ? 0 : 100;
        SET_ARGUMENT(kernel, 0, buffers[i % 2]);
        SET_ARGUMENT(kernel, 1, buffers[1 - i % 2]);
        SET_ARGUMENT(kernel, 2, turns);
        assert_success(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &items, &group,
                                              NO_WAIT_LIST, NULL));
        if (i % 50 == 0)
            usleep(300);
    }
    read_buffer(buffers[0], sizeof results, results);
    for (size_t i = 0; i < items; i++)
        assert_int_equal(results[i], LAUNCHES);
    assert_success(clReleaseKernel(kernel) | clReleaseMemObject(buffers[0]) |
                   clReleaseMemObject(buffers[1]));
}

/* The enqueue must return, however small the kernel looks. */
static void a_kernel_may_wait_for_the_host(void **state)
{
    (void)state;
#ifdef WEFT_OPENMP
    skip(); /* it runs inside its enqueue */
#endif
    cl_kernel kernel = build_kernel("kernel void await(global atomic_uint *flag) {"
                                    "  while (atomic_load(flag) == 0) {}"
                                    "  atomic_store(flag, 2); }",
                                    "-cl-std=CL3.0", "await");
    static atomic_uint flag;
    assert_success(clSetKernelArgSVMPointer(kernel, 0, &flag));
    for (unsigned round = 0; round < 4; round++) {
        flag = round % 2;
        assert_success(clEnqueueTask(session.queue, kernel, NO_WAIT_LIST, NULL));
        atomic_fetch_or(&flag, round % 2 == 0);
        assert_success(clFinish(session.queue));
        assert_int_equal(flag, 2);
    }
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_has_its_own_float_mode),
        cmocka_unit_test(a_chain_of_uneven_launches_keeps_its_order),
        cmocka_unit_test(a_kernel_may_wait_for_the_host),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
