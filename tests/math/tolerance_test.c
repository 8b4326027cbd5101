/* Programs test float functions against a host's own, with tolerances that are tighter than the
 * specification. PyOpenCL's tightest is 2e-7, of which the host's error takes a part. */
#include "tests/support/session.h"

#include <math.h>
#include <stdio.h>

enum { SAMPLES = 1 << 18 };

static void check_between_minus_and_plus_ten(const char *name, double (*exact)(double), double most)
{
    static float inputs[SAMPLES], results[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = (float)(20.0 * (double)i / SAMPLES - 10);
    char options[32];
    snprintf(options, sizeof options, "-DF=%s", name);
    cl_kernel kernel = build_kernel(
        "kernel void k(global float *x) { x[get_global_id(0)] = F(x[get_global_id(0)]); }", options,
        "k");
    cl_mem values = create_buffer(sizeof inputs, inputs);
    SET_ARGUMENT(kernel, 0, values);
    launch_1d(kernel, SAMPLES, 0);
    read_buffer(values, sizeof results, results);
    for (size_t i = 0; i < SAMPLES; i++)
        if (!(fabs(results[i] - exact(inputs[i])) <= most))
            fail_msg("%s(%a) is %a", name, inputs[i], results[i]);
    assert_success(clReleaseMemObject(values));
    assert_success(clReleaseKernel(kernel));
}

/* A host's result that is also within a step of the truth is then at most a step away. */
static void atan_is_within_the_step_of_floats_above_one(void **state)
{
    (void)state;
    check_between_minus_and_plus_ten("atan", atan, 0x1p-23);
}

static void sine_and_cosine_are_within_three_steps_of_floats_below_one(void **state)
{
    (void)state;
    check_between_minus_and_plus_ten("sin", sin, 0x3p-24);
    check_between_minus_and_plus_ten("cos", cos, 0x3p-24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atan_is_within_the_step_of_floats_above_one),
        cmocka_unit_test(sine_and_cosine_are_within_three_steps_of_floats_below_one),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
