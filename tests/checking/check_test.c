/* WEFT_CHECK. Each kernel in kernels/ runs as two groups of 64 work-items. A comment that starts
 * with
 * `//!` is a pattern for the one report that its line must get in the kernel that it is in or
 * before, and there may be no other reports. */
#include "base/os/file.h"
#include "tests/support/session.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ITEMS = 128, GROUP_ITEMS = 64, MOST_REPORTS = 16, MOST_KERNELS = 16, REPORT_BYTES = 512 };

static const char options[] =
    "-cl-std=CL3.0 -w \"-DARGUMENTS=global int *out, global int *in, local int *scratch, int n\"";

static char reports[MOST_REPORTS][REPORT_BYTES];
static atomic_uint report_count;

/* Reports come from the threads that run the kernel. */
static void keep_report(const char *text, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    if (strstr(text, ": kernel "))
        snprintf(reports[report_count++ % MOST_REPORTS], REPORT_BYTES, "%s", text);
}

static int open_checked_session(void **state)
{
    cl_int error;
    session_open(state);
    assert_success(clReleaseCommandQueue(session.queue));
    assert_success(clReleaseContext(session.context));
    session.context = clCreateContext(NULL, 1, &session.device, keep_report, NULL, &error);
    assert_success(error);
    session.queue =
        clCreateCommandQueueWithProperties(session.context, session.device, NULL, &error);
    assert_success(error);
    return 0;
}

/* Returns the event's status. */
static cl_int run(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *size,
                  const size_t *local_size)
{
    cl_event event;
    cl_int status;
    report_count = 0;
    assert_success(clEnqueueNDRangeKernel(session.queue, kernel, dimensions, offset, size,
                                          local_size, 0, NULL, &event));
    clWaitForEvents(1, &event);
    assert_success(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    assert_success(clReleaseEvent(event));
    return status;
}

static cl_int run_groups(cl_kernel kernel)
{
    return run(kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP_ITEMS});
}

static void assert_reported(const char *pattern)
{
    for (unsigned i = 0; i < report_count && i < MOST_REPORTS; i++)
        if (!fnmatch(pattern, reports[i], 0))
            return;
    fail_msg("no report is like: %s", pattern);
}

/* Returns how many reports the source expects of the kernel. */
static unsigned assert_expected_reports(const char *source, const char *name)
{
    char head[128], pattern[REPORT_BYTES];
    snprintf(head, sizeof head, "kernel void %s(", name);
    const char *start = strstr(source, head), *end = strstr(start, "\n}");
    const char *from = source;
    for (const char *other = source; (other = strstr(other, "\nkernel ")) && other + 1 < start;
         other++)
        from = strstr(other, "\n}");
    unsigned line = 1, count = 0;
    for (const char *at = source; at < end; line += *at++ == '\n') {
        if (at < from || strncmp(at, "//! ", 4) != 0)
            continue;
        snprintf(pattern, sizeof pattern, "CL_OUT_OF_RESOURCES: kernel %s, line %u: %.*s", name,
                 line, (int)strcspn(at + 4, "\n"), at + 4);
        assert_reported(pattern);
        count++;
    }
    return count;
}

static cl_mem buffer_at(int *values, cl_mem_flags flags)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(session.context, flags | CL_MEM_USE_HOST_PTR,
                                   ITEMS * sizeof(int), values, &error);
    assert_success(error);
    return buffer;
}

/* Each buffer lies between two others of its size, which no kernel may change. */
static void try_kernel(cl_kernel kernel, const char *source)
{
    _Alignas(128) int memory[5][ITEMS];
    for (int i = 0; i < 5 * ITEMS; i++)
        memory[i / ITEMS][i % ITEMS] = i % ITEMS;
    cl_mem out = buffer_at(memory[1], CL_MEM_READ_WRITE),
           in = buffer_at(memory[3], CL_MEM_READ_ONLY);
    int count = ITEMS;
    char name[64];
    assert_success(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    assert_success(clSetKernelArg(kernel, 2, GROUP_ITEMS * sizeof(int), NULL));
    SET_ARGUMENT(kernel, 3, count);

    cl_int status = run_groups(kernel);
    unsigned expected = assert_expected_reports(source, name);
    if (report_count != expected)
        fail_msg("%s has %u reports and not %u", name, report_count, expected);
    assert_status(status, expected ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
    for (int i = 0; i < 5 * ITEMS; i++)
        assert_true(i / ITEMS == 1 || memory[i / ITEMS][i % ITEMS] == i % ITEMS);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
}

static void kernels_get_their_reports(void **state)
{
    struct buffer text = {0};
    assert_true(file_read(*state, false, &text));
    buffer_append(&text, "", 1);
    cl_program program = build_program(text.data, options);
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0;
    assert_success(clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count));
    assert_true(count > 0);
    for (cl_uint i = 0; i < count; i++) {
        try_kernel(kernels[i], text.data);
        assert_success(clReleaseKernel(kernels[i]));
    }
    assert_success(clReleaseProgram(program));
    buffer_finish(&text);
}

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

#define KERNELS(name)                                                                              \
    {#name, kernels_get_their_reports, NULL, NULL,                                                 \
     WEFT_SOURCE_FOLDER "/tests/checking/kernels/" #name ".cl"}

int main(void)
{
    setenv("WEFT_CHECK", "1", 1);
    const struct CMUnitTest tests[] = {
        KERNELS(bounds),
        KERNELS(groups),
        cmocka_unit_test(a_place_is_reported_once_and_every_launch_fails),
        cmocka_unit_test(pointers_reach_their_allocation_and_null_reaches_nothing),
        cmocka_unit_test(ids_hold_with_offsets_and_smaller_groups),
    };
    return cmocka_run_group_tests(tests, open_checked_session, session_close);
}
