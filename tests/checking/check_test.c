/* The checks of WEFT_CHECK=1. */
#include "tests/checking/reports.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char shift_source[] = "kernel void shift(global int *out, global int *in, int by)\n"
                                   "{ int i = get_global_id(0); out[i] = in[i + by] + 1; }";

static void a_place_is_reported_once_and_every_launch_fails(void **state)
{
    (void)state;
    int values[ITEMS] = {[ITEMS - 1] = 41}, by = 1;
    cl_kernel kernel = build_kernel(shift_source, NULL, "shift");
    cl_mem in = create_buffer(sizeof values, values), out = create_buffer(sizeof values, NULL);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, by);

    FILE *capture = tmpfile();
    assert_non_null(capture);
    int kept = dup(STDERR_FILENO);
    assert_true(kept >= 0);
    dup2(fileno(capture), STDERR_FILENO);
    cl_int first = run_groups(kernel);
    unsigned first_count = report_count;
    cl_int second = run_groups(kernel);
    dup2(kept, STDERR_FILENO);
    close(kept);
    assert_true(first == CL_OUT_OF_RESOURCES && first_count == 1);
    assert_true(second == CL_OUT_OF_RESOURCES && report_count == 0);
    char text[REPORT_BYTES] = "";
    assert_true(pread(fileno(capture), text, sizeof text - 1, 0) > 0);
    assert_non_null(strstr(text,
                           "weft: kernel shift, line 2: out of bounds: work-item (127) reads 4 "
                           "bytes at offset 512 of argument 1 'in' (size 512)\n"));
    fclose(capture);
    read_buffer(out, sizeof values, values);
    assert_int_equal(values[ITEMS - 2], 42);

    by = 0;
    SET_ARGUMENT(kernel, 2, by);
    assert_status(run_groups(kernel), CL_COMPLETE);
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void pointers_reach_their_allocation_and_null_reaches_nothing(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel(shift_source, NULL, "shift");
    int *memory = clSVMAlloc(session.context, CL_MEM_READ_WRITE, sizeof(int) * 2 * ITEMS, 0),
        by = -ITEMS;
    assert_non_null(memory);
    memset(memory, 0, sizeof(int) * 2 * ITEMS);
    assert_success(clSetKernelArgSVMPointer(kernel, 0, memory + ITEMS));
    assert_success(clSetKernelArgSVMPointer(kernel, 1, memory + ITEMS));
    SET_ARGUMENT(kernel, 2, by);
    assert_status(run_groups(kernel), CL_COMPLETE);
    assert_int_equal(memory[2 * ITEMS - 1], 1);

    assert_success(clSetKernelArgSVMPointer(kernel, 0, memory + ITEMS + 1));
    assert_success(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    assert_status(run_groups(kernel), CL_OUT_OF_RESOURCES);
    assert_reported("* writes 4 bytes at offset 1024 of argument 0 'out' (size 1024)");
    assert_reported("* reads 4 bytes at offset * of argument 1 'in' (size 0)");
    clSVMFree(session.context, memory);
    assert_success(clReleaseKernel(kernel));
}

static void a_local_argument_may_shrink(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void k(local int *cells) { cells[get_local_id(0)] = 1; }", NULL, "k");
    assert_success(clSetKernelArg(kernel, 0, GROUP_ITEMS * sizeof(int), NULL));
    assert_run_gives(kernel, NULL);
    assert_success(clSetKernelArg(kernel, 0, (GROUP_ITEMS - 1) * sizeof(int), NULL));
    assert_run_gives(kernel, "* writes 4 bytes at offset 252 of argument 0 'cells' (size 252)");
    assert_success(clReleaseKernel(kernel));
}

static void a_constant_argument_may_shrink_or_be_write_only(void **state)
{
    (void)state;
    static const struct {
        cl_mem_flags flags;
        size_t bytes;
        const char *pattern;
    } cases[] = {{CL_MEM_READ_ONLY, 8, NULL},
                 {CL_MEM_READ_ONLY, 4, "*: out of bounds: *"},
                 {CL_MEM_WRITE_ONLY, 8, "*: read of write-only memory: *"}};
    cl_mem out = create_buffer(sizeof(int), NULL);
    for (size_t second = 1; second < COUNT_OF(cases); second++) {
        cl_kernel kernel = build_kernel(
            "kernel void k(global int *out, constant int *in) { *out = in[1]; }", NULL, "k");
        SET_ARGUMENT(kernel, 0, out);
        for (size_t i = 0; i <= second; i += second) {
            cl_mem in = clCreateBuffer(session.context, cases[i].flags, cases[i].bytes, NULL, NULL);
            SET_ARGUMENT(kernel, 1, in);
            assert_run_gives(kernel, cases[i].pattern);
            assert_success(clReleaseMemObject(in));
        }
        assert_success(clReleaseKernel(kernel));
    }
    assert_success(clReleaseMemObject(out));
}

static void ids_hold_with_offsets_and_smaller_groups(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void corner(void) {\n"
                                    "  if (get_global_id(0) != 109 || get_global_id(1) != 206)\n"
                                    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "}",
                                    "-cl-std=CL3.0", "corner");
    assert_status(run(kernel, 2, (size_t[]){100, 200}, (size_t[]){11, 7}, (size_t[]){8, 4}),
                  CL_OUT_OF_RESOURCES);
    assert_reported("*, line 3: divergent barrier: 8 of the group's 9 work-items reach it, but "
                    "work-item (109, 206) has returned");
    assert_success(clReleaseKernel(kernel));
}

/* A new program each time, since a place is reported once. */
static void assert_shift_gives(cl_mem out, cl_mem in, const char *pattern)
{
    int by = 0;
    cl_kernel kernel = build_kernel(shift_source, NULL, "shift");
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, by);
    assert_run_gives(kernel, pattern);
    assert_success(clReleaseKernel(kernel));
}

static void a_write_only_buffer_is_only_written(void **state)
{
    (void)state;
    cl_mem plain = create_buffer(ITEMS * sizeof(int), NULL);
    cl_mem guarded =
        clCreateBuffer(session.context, CL_MEM_WRITE_ONLY, ITEMS * sizeof(cl_int4), NULL, NULL);
    assert_shift_gives(guarded, plain, NULL);
    assert_shift_gives(plain, guarded,
                       "*: read of write-only memory: work-item (*) reads 4 bytes at offset * of "
                       "argument 1 'in' (size 2048)");
    cl_kernel kernel = build_kernel("kernel void k(global int4 *a) {"
                                    "  a[get_global_id(0)].y = 1; a[get_global_id(0)].zw = 2; }",
                                    NULL, "k");
    SET_ARGUMENT(kernel, 0, guarded);
    assert_run_gives(kernel, NULL);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(plain));
    assert_success(clReleaseMemObject(guarded));
}

static void assert_mapping_gives(cl_map_flags flags, size_t element, bool is_output,
                                 const char *pattern)
{
    const size_t bytes = ITEMS * sizeof(int);
    cl_mem other = create_buffer(bytes, NULL), whole = create_buffer(3 * bytes, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){bytes, 2 * bytes}, NULL);
    void *pointer =
        clEnqueueMapBuffer(session.queue, whole, CL_TRUE, flags, bytes + element * sizeof(int),
                           sizeof(int), 0, NULL, NULL, NULL);
    assert_shift_gives(is_output ? part : other, is_output ? other : part, pattern);
    assert_success(clEnqueueUnmapMemObject(session.queue, whole, pointer, 0, NULL, NULL));
    assert_shift_gives(part, other, NULL);
    assert_success(clReleaseMemObject(part));
    assert_success(clReleaseMemObject(whole));
    assert_success(clReleaseMemObject(other));
}

static void a_mapping_forbids_its_own_bytes(void **state)
{
    (void)state;
    assert_mapping_gives(CL_MAP_READ, 77, false, NULL);
    assert_mapping_gives(CL_MAP_WRITE, ITEMS, true, NULL);
    assert_mapping_gives(CL_MAP_READ, 77, true,
                         "*: use of mapped memory: work-item (77) writes 4 bytes at offset 308 *");
    assert_mapping_gives(CL_MAP_WRITE, 5, false,
                         "*: use of mapped memory: work-item (5) reads 4 bytes at offset 20 *");
}

static void freed_memory_is_known_however_it_is_reached(void **state)
{
    (void)state;
    static const char source[] = "typedef struct { global int *next; } link;\n"
                                 "kernel void k(global int *a, global link *b, int way) {\n"
                                 "  if (get_global_id(0) == 3) (way ? b->next : a)[3] = 1; }";
    static const char *const patterns[] = {"*: use of freed memory: work-item (3) writes 4 bytes "
                                           "at offset 12 of argument 0 'a' (size 64)",
                                           "*: use of freed memory: work-item (3) writes 4 bytes "
                                           "at offset 12 of a shared allocation (size 64)"};
    for (int way = 0; way < 2; way++) {
        cl_kernel kernel = build_kernel(source, "-cl-std=CL3.0", "k");
        int *values = clSVMAlloc(session.context, 0, 64, 0);
        int **link = (int **)clSVMAlloc(session.context, 0, sizeof *link, 0);
        assert_non_null(link);
        *link = values;
        assert_success(clSetKernelArgSVMPointer(kernel, 0, values));
        assert_success(clSetKernelArgSVMPointer(kernel, 1, (void *)link));
        SET_ARGUMENT(kernel, 2, way);
        assert_run_gives(kernel, NULL);
        clSVMFree(session.context, values);
        assert_run_gives(kernel, patterns[way]);
        assert_success(clSetKernelArgSVMPointer(kernel, 0, values));
        assert_status(run_groups(kernel), CL_OUT_OF_RESOURCES);
        clSVMFree(session.context, (void *)link);
        assert_success(clReleaseKernel(kernel));
    }
}

static void image_coordinates_need_a_meaning(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"read_imagef(in, CLK_ADDRESS_CLAMP_TO_EDGE, (int2)(x - 9, 70))", NULL},
        {"read_imagef(in, CLK_ADDRESS_NONE | CLK_FILTER_LINEAR, (float2)(x + 1, 2))", NULL},
        {"read_imagef(in, CLK_ADDRESS_NONE, (float2)(x - 0.5f, 1))",
         "*: out of bounds: work-item (0) reads at image coordinates (-1, 1, 0), out of range for "
         "argument 0 'in' (size 128 by 2 by 1)"},
        {"read_imagef(in, (int2)(x + 1, 0))", "* (127) reads at image coordinates (128, 0, 0), *"},
        {"0; write_imagef(out, (int2)(x, x == 9 ? 2 : 1), color)",
         "* (9) writes at image coordinates (9, 2, 0), out of range for argument 1 'out' *"},
    };
    const cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, .image_width = ITEMS,
                                       .image_height = 2};
    cl_mem images[2];
    for (int i = 0; i < 2; i++)
        images[i] = clCreateImage(session.context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                  &description, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char source[REPORT_BYTES];
        snprintf(source, sizeof source,
                 "kernel void k(read_only image2d_t in, write_only image2d_t out) {"
                 "  int x = get_global_id(0); float4 color = %s; write_imagef(out, (int2)(x, 0), "
                 "color); }",
                 cases[i][0]);
        cl_kernel kernel = build_kernel(source, NULL, "k");
        SET_ARGUMENT(kernel, 0, images[0]);
        SET_ARGUMENT(kernel, 1, images[1]);
        assert_run_gives(kernel, cases[i][1]);
        assert_success(clReleaseKernel(kernel));
    }
    assert_success(clReleaseMemObject(images[0]));
    assert_success(clReleaseMemObject(images[1]));
}

int main(void)
{
    setenv("WEFT_CHECK", "1", 1);
    const struct CMUnitTest tests[] = {
        KERNELS(bounds),
        KERNELS(groups),
        KERNELS(alignment),
        cmocka_unit_test(a_place_is_reported_once_and_every_launch_fails),
        cmocka_unit_test(pointers_reach_their_allocation_and_null_reaches_nothing),
        cmocka_unit_test(a_local_argument_may_shrink),
        cmocka_unit_test(a_constant_argument_may_shrink_or_be_write_only),
        cmocka_unit_test(ids_hold_with_offsets_and_smaller_groups),
        cmocka_unit_test(a_write_only_buffer_is_only_written),
        cmocka_unit_test(a_mapping_forbids_its_own_bytes),
        cmocka_unit_test(freed_memory_is_known_however_it_is_reached),
        cmocka_unit_test(image_coordinates_need_a_meaning),
    };
    return cmocka_run_group_tests(tests, open_checked_session, session_close);
}
