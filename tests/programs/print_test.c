/* printf in kernels. */
#include "base/os/file.h"
#include "tests/programs/building.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What a launch of kernel `k`, which takes no arguments, writes to stdout; to free. */
static char *output_of(const char *source, size_t items)
{
    cl_kernel kernel = build_kernel(source, "-w", "k");
    struct scratch_file capture = scratch_file_open((struct bytes){0});
    int saved = dup(STDOUT_FILENO);
    if (saved < 0)
        abort();
    fflush(stdout);
    assert_true(scratch_file_take_stdout(&capture));
    cl_int status =
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clFinish(session.queue);
    dup2(saved, STDOUT_FILENO);
    assert_success(status);
    struct buffer text = {0};
    assert_true(scratch_file_read(&capture, &text));
    buffer_append(&text, "", 1);
    scratch_file_close(&capture);
    close(saved);
    assert_success(clReleaseKernel(kernel));
    return text.data;
}

/* The arguments of printf as source, and the line that they give. */
#define CASES(X)                                                                                   \
    X("%5d|%-5i|%05d|%+d|% d", "1, 2, 3, 4, 5", "    1|2    |00003|+4| 5")                         \
    X("%u %#o %#X %.0u.", "-1, 8, 255, 0", "4294967295 010 0XFF .")                                \
    X("%hhd %hx %ld %zu", "200, -1, -10000000000, sizeof(int)", "-56 ffff -10000000000 4")         \
    X("%.2f %8.1e %G %a", "1.005f, 1234.5, 0.00001f, 1.5f", "1.00  1.2e+03 1E-05 0x1.8p+0")        \
    X("%f %F %g", "INFINITY, -INFINITY, -NAN", "inf -INF nan")                                     \
    X("%c%3c %s %.2s|%4s %%", "65, 66, \"%d\", \"abc\", \"x\"", "A  B %d ab|   x %")               \
    X("%#v2hhx %v3hd", "(uchar2)(250, 1), (short3)(-1, 2, 3)", "0xfa,0x1 -1,2,3")                  \
    X("%4.1v4hlf %v2lg", "(float4)(1, 2, 3, 4), (double2)(0.5, 1e100)",                            \
      " 1.0, 2.0, 3.0, 4.0 0.5,1e+100")                                                            \
    X("%v2lu %.1v2hf", "(ulong2)(-1, 0), (half2)(0.5h, -2.0h)", "18446744073709551615,0 0.5,-2.0")

static void formats_give_their_text(void **state)
{
    (void)state;
#define CALL(format, arguments, text) "printf(\"" format "\\n\", " arguments ");"
#define TEXT(format, arguments, text) text "\n"
    char *output = output_of(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(void) {" CASES(CALL) "}", 1);
    assert_string_equal(output, CASES(TEXT));
    free(output);
}

static void a_bad_call_prints_nothing_and_fails(void **state)
{
    (void)state;
    char *output = output_of("kernel void k(void) { printf(\"%d %d %d %d %d %d %d\", "
                             "printf(\"a%d\"), printf(\"b%s\", 1),"
                             " printf(\"c%n\", 0), printf(\"d%\"), printf(\"e%v4d\", (int2)1), "
                             "printf(\"f%99999999999d\", 1),"
                             " printf(\"\")); }",
                             1);
    assert_string_equal(output, "-1 -1 -1 -1 -1 -1 0");
    free(output);
}

static void a_flood_loses_and_mixes_nothing(void **state)
{
    (void)state;
    enum { ITEMS = 20000, WIDTH = 400 };
    char *output = output_of(
        "kernel void k(void) { int i = get_global_id(0); printf(\"%200d%199d\\n\", i, i); }",
        ITEMS);
    assert_int_equal(strlen(output), ITEMS * WIDTH);
    static char seen[ITEMS];
    for (size_t line = 0; line < ITEMS; line++) {
        char *end;
        long item = strtol(output + line * WIDTH, &end, 10);
        assert_in_range(item, 0, ITEMS - 1);
        assert_int_equal(strtol(end, NULL, 10), item);
        assert_false(seen[item]++);
    }
    free(output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formats_give_their_text),
        cmocka_unit_test(a_bad_call_prints_nothing_and_fails),
        cmocka_unit_test(a_flood_loses_and_mixes_nothing),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
