#include "tests/checking/reports.h"

#include "base/os/file.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

enum { MOST_REPORTS = 16, MOST_KERNELS = 32 };

static const char options[] =
    "-cl-std=CL3.0 -w \"-DARGUMENTS=global int *out, global int *in, local int *scratch, int n\"";

static char reports[MOST_REPORTS][REPORT_BYTES];
atomic_uint report_count;

/* Reports come from the threads that run the kernel. */
static void keep_report(const char *text, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    if (strstr(text, ": kernel "))
        snprintf(reports[report_count++ % MOST_REPORTS], REPORT_BYTES, "%s", text);
}

int open_checked_session(void **state)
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

cl_int run(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *size,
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

cl_int run_groups(cl_kernel kernel)
{
    return run(kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP_ITEMS});
}

void assert_reported(const char *pattern)
{
    for (unsigned i = 0; i < report_count && i < MOST_REPORTS; i++)
        if (!fnmatch(pattern, reports[i], 0))
            return;
    fail_msg("no report is like: %s", pattern);
}

void assert_run_gives(cl_kernel kernel, const char *pattern)
{
    assert_status(run_groups(kernel), pattern ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
    assert_int_equal(report_count, pattern != NULL);
    if (pattern)
        assert_reported(pattern);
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

void kernels_get_their_reports(void **state)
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
