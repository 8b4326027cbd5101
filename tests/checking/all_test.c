/* The further checks of WEFT_CHECK=all. */
#include "tests/checking/reports.h"

#include <stdio.h>
#include <stdlib.h>

enum { BYTES = ITEMS * sizeof(int) };

static const int zeros[ITEMS];

/* A new program each time, since a place is reported once. */
static void assert_gives(const char *statement, cl_mem out, cl_mem in, const char *pattern)
{
    char source[REPORT_BYTES];
    snprintf(source, sizeof source,
             "kernel void k(global int *out, global int *in) { int i = get_global_id(0); %s; }",
             statement);
    cl_kernel kernel = build_kernel(source, NULL, "k");
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    assert_run_gives(kernel, pattern);
    if (!pattern)
        assert_run_gives(kernel, NULL);
    assert_success(clReleaseKernel(kernel));
}

/* `item` is the first element that was never written, or negative. */
static void assert_unset_from(cl_mem buffer, int item)
{
    char pattern[REPORT_BYTES];
    snprintf(pattern, sizeof pattern,
             "*: uninitialized value: work-item (%d) stores a result computed from unset bytes of "
             "argument 1 'in'",
             item);
    cl_mem out = create_buffer(BYTES, NULL);
    assert_gives("out[i] = in[i] + 1", out, buffer, item < 0 ? NULL : pattern);
    assert_success(clReleaseMemObject(out));
}

static void the_hosts_commands_set_and_copy_bytes(void **state)
{
    (void)state;
    cl_command_queue queue = session.queue;
    cl_mem buffer = create_buffer(BYTES, NULL), copy = create_buffer(BYTES, NULL);
    assert_unset_from(buffer, 0);
    assert_success(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 43, zeros, 0, NULL, NULL));
    assert_unset_from(buffer, 10);
    assert_success(clEnqueueFillBuffer(queue, buffer, zeros, 4, 40, 360, 0, NULL, NULL));
    assert_success(clEnqueueCopyBuffer(queue, buffer, copy, 0, 0, BYTES, 0, NULL, NULL));
    assert_unset_from(copy, 100);
    for (cl_map_flags flags = CL_MAP_READ; flags <= CL_MAP_WRITE; flags++) {
        void *pointer =
            clEnqueueMapBuffer(queue, copy, CL_TRUE, flags, 400, BYTES - 400, 0, NULL, NULL, NULL);
        assert_success(clEnqueueUnmapMemObject(queue, copy, pointer, 0, NULL, NULL));
        assert_unset_from(copy, flags == CL_MAP_READ ? 100 : -1);
    }
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseMemObject(copy));
}

static void kernels_set_and_copy_bytes(void **state)
{
    (void)state;
    cl_mem first = create_buffer(BYTES, NULL), second = create_buffer(BYTES, NULL);
    assert_gives("if (i != 50) out[i] = i", first, second, NULL);
    assert_gives("out[127 - i] = in[i]", second, first, NULL);
    assert_unset_from(second, 77);
    assert_gives("global int *table[] = {out, in}; table[i == 50][i] = 1", second, first, NULL);
    assert_unset_from(first, -1);
    assert_success(clReleaseMemObject(first));
    assert_success(clReleaseMemObject(second));
}

static void arguments_race_where_they_overlap(void **state)
{
    (void)state;
    cl_mem whole = create_buffer(BYTES, zeros);
    cl_mem half = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){BYTES / 2, BYTES / 2}, NULL);
    assert_gives("out[i] = in[i] + 1", whole, whole, NULL);
    assert_gives("if (i < 64) out[i + 64] = in[i] + 1", whole, half, NULL);
    assert_gives("out[i] = i == 0 ? in[0] : 1", whole, half,
                 "*: data race: work-item (64) writes 4 bytes at offset 256 of argument 0 'out' "
                 "(size 512), and work-item (0) read there");
    assert_success(clReleaseMemObject(half));
    assert_success(clReleaseMemObject(whole));
}

static void the_global_id_is_no_work_items_own_in_two_dimensions(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void k(global int *out) { out[get_global_id(0)] += 1; }", NULL, "k");
    cl_mem out = create_buffer(BYTES, zeros);
    SET_ARGUMENT(kernel, 0, out);
    assert_run_gives(kernel, NULL);
    assert_status(run(kernel, 3, NULL, (size_t[]){ITEMS, 1, 2}, NULL), CL_OUT_OF_RESOURCES);
    assert_reported("*: data race: *");
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void a_race_names_work_items_of_any_range(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global int *out) {"
                                    "  int x = get_global_id(0), y = get_global_id(1);"
                                    "  if (x + y == 316) *out = get_local_id(0);"
                                    "  if (x == 109 && y == 205) *out = 77; }",
                                    "-cl-std=CL3.0", "k");
    cl_mem out = create_buffer(BYTES, zeros);
    SET_ARGUMENT(kernel, 0, out);
    assert_status(run(kernel, 2, (size_t[]){100, 200}, (size_t[]){11, 7}, (size_t[]){8, 2}),
                  CL_OUT_OF_RESOURCES);
    assert_reported(
        "* (110, 206) writes *, and work-item (109, 205) wrote there from another group");
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    setenv("WEFT_CHECK", "all", 1);
    setenv("WEFT_THREADS", "1", 1); /* which of two accesses comes second is then known */
    setenv("OMP_NUM_THREADS", "1", 1);
    const struct CMUnitTest tests[] = {
        KERNELS(groups),
        KERNELS(global_races),
        KERNELS(unset),
        cmocka_unit_test(the_hosts_commands_set_and_copy_bytes),
        cmocka_unit_test(kernels_set_and_copy_bytes),
        cmocka_unit_test(arguments_race_where_they_overlap),
        cmocka_unit_test(the_global_id_is_no_work_items_own_in_two_dimensions),
        cmocka_unit_test(a_race_names_work_items_of_any_range),
    };
    return cmocka_run_group_tests(tests, open_checked_session, session_close);
}
