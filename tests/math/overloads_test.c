/* Every math builtin exists at every width and for every address space, and each kind of overload
 * gives the results of the scalar function. */
#include "tests/math/functions.h"
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>

static const struct format *const formats[] = {&half_format, &float_format, &double_format};
static const char *const widths[] = {"", "2", "3", "4", "8", "16"};

static void print_all_calls(FILE *text, const struct format *format, const char *width,
                            const char *space)
{
    fprintf(text,
            "#define T %s%s\n#define I int%s\n#define AS_BITS as_%s%s\n"
            "void calls_%s%s_%s(global T *reals, global I *integers, %s T *real, %s I *integer) {\n"
            "    T x = reals[0], y = reals[1], z = reals[2];\n"
            "    I n = integers[0];\n",
            format->name, width, width, format->bits_type, width, format->name, width, space, space,
            space);
    for (size_t f = 0; f < function_count; f++)
        if (exists_for(&functions[f], format))
            fprintf(text, "    %s[%zu] = %s;\n", functions[f].integer ? "integers" : "reals", f,
                    functions[f].expression);
    fprintf(text,
            "}\n"
            "kernel void use_%s%s_%s(global T *reals, global I *integers) {\n"
            "    calls_%s%s_%s(reals, integers, 0, 0);\n"
            "}\n#undef T\n#undef I\n#undef AS_BITS\n",
            format->name, width, space, format->name, width, space);
}

/* A build fails if the library lacks a function that the program calls. */
static void build_all_calls(const char *space, const char *options)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    assert_non_null(text);
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#define w *real\n#define e *integer\n",
          text);
    for (size_t f = 0; f < COUNT_OF(formats); f++)
        for (size_t w = 0; w < COUNT_OF(widths); w++)
            print_all_calls(text, formats[f], widths[w], space);
    assert_int_equal(fclose(text), 0);
    assert_success(clReleaseProgram(build_program(source, options)));
    free(source);
}

static void every_overload_links(void **state)
{
    (void)state;
    build_all_calls("private", NULL);
    build_all_calls("global", NULL);
    build_all_calls("local", NULL);
    build_all_calls("generic", "-cl-std=CL2.0");
}

/* Each check sets its own bit of the result if a component differs from the scalar's. */
static const char comparison[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define CHECK(vector, scalar) { V v = vector; \\\n"
    "    for (int c = 0; c < WIDTH; c++) faults |= ((T)(scalar) != v[c]) << bit; bit++; }\n"
    "kernel void run(global int *out, global V *far) {\n"
    "    local V near;\n"
    "    V x, y, own;\n"
    "    I n, exponents;\n"
    "    T w;\n"
    "    int e, faults = 0, bit = 0;\n"
    "    for (int c = 0; c < WIDTH; c++)\n"
    "        x[c] = *out + 1.375f * c, y[c] = 9.5f - c, n[c] = c % 5 - 2;\n"
    "    CHECK(floor(x), floor(x[c]))\n"
    "    CHECK(fdim(x, y), fdim(x[c], y[c]))\n"
    "    CHECK(fmin(x, y[1]), fmin(x[c], y[1]))\n"
    "    CHECK(fmax(x, y[1]), fmax(x[c], y[1]))\n"
    "    CHECK(fma(x, y, -x), fma(x[c], y[c], -x[c]))\n"
    "    CHECK(ldexp(x, n), ldexp(x[c], n[c]))\n"
    "    CHECK(ldexp(x, n[1]), ldexp(x[c], n[1]))\n"
    "    CHECK(modf(x, &own) - own, modf(x[c], &w) - trunc(x[c]))\n"
    "    CHECK(modf(x, &near) - near, modf(x[c], &w) - trunc(x[c]))\n"
    "    CHECK(modf(x, far) - *far, modf(x[c], &w) - trunc(x[c]))\n"
    "    CHECK(remquo(x, y, &exponents), remainder(x[c], y[c]))\n"
    "    CHECK(CONVERT(exponents), (remquo(x[c], y[c], &e), e))\n"
    "    *out = faults;\n"
    "}\n";

static void compare_with_scalars(const char *type, int width, const char *standard)
{
    char *options = NULL;
    assert_true(asprintf(&options,
                         "-cl-std=%s -DT=%s -DV=%s%d -DI=int%d -DWIDTH=%d -DCONVERT=convert_%s%d",
                         standard, type, type, width, width, width, type, width) > 0);
    cl_kernel kernel = build_kernel(comparison, options, "run");
    cl_int faults = 3; /* also the first operand, which the compiler must not know */
    cl_mem out = create_buffer(sizeof faults, &faults);
    cl_mem far = create_buffer(sizeof(cl_double16), NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, far);
    launch_1d(kernel, 1, 1);
    read_buffer(out, sizeof faults, &faults);
    if (faults)
        fail_msg("checks %#x fail with %s", faults, options);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(far));
    assert_success(clReleaseKernel(kernel));
    free(options);
}

static void vectors_agree_with_scalars(void **state)
{
    (void)state;
    compare_with_scalars("double", 2, "CL1.2");
    compare_with_scalars("float", 3, "CL1.2");
    compare_with_scalars("half", 4, "CL1.2");
    compare_with_scalars("double", 8, "CL2.0");
    compare_with_scalars("float", 16, "CL2.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_overload_links),
        cmocka_unit_test(vectors_agree_with_scalars),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
