/* Each allocation of a whole program's run fails in turn. The call that needed it reports that, and
 * what was made before can still be released. */
#include "tests/programs/building.h"
#include "tests/support/sanitized.h"

#include <stdlib.h>

/* The allocation that takes this from 1 to 0 fails. Only the test's own thread counts. */
static _Thread_local long countdown;

#if !IS_SANITIZED
/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static bool must_fail(void)
{
    if (!countdown)
        return false;
    return --countdown == 0;
}

void *malloc(size_t size)
{
    return must_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return must_fail() ? NULL : __libc_realloc(memory, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return must_fail() ? NULL : __libc_memalign(alignment, size);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
#endif

struct objects {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_event event;
};

static cl_int build(struct objects *made)
{
    const char *source =
        "global int three = 3; kernel void k(global int *out) { *out += three * X; }";
    cl_int status;
    made->context = clCreateContext(NULL, 1, &session.device, NULL, NULL, &status);
    if (!status)
        made->program = clCreateProgramWithSource(made->context, 1, &source, NULL, &status);
    if (!status)
        status = clBuildProgram(made->program, 0, NULL, "-cl-std=CL3.0 -DX=2", NULL, NULL);
    if (!status)
        made->kernel = clCreateKernel(made->program, "k", &status);
    return status;
}

static cl_int run(struct objects *made, cl_int *number)
{
    cl_int status;
    made->queue = clCreateCommandQueueWithProperties(made->context, session.device, NULL, &status);
    if (!status)
        made->buffer =
            clCreateBuffer(made->context, CL_MEM_COPY_HOST_PTR, sizeof *number, number, &status);
    if (!status)
        status = clSetKernelArg(made->kernel, 0, sizeof(cl_mem), (void *)&made->buffer);
    if (!status)
        status = clEnqueueTask(made->queue, made->kernel, 0, NULL, &made->event);
    if (!status)
        status = clEnqueueReadBuffer(made->queue, made->buffer, CL_TRUE, 0, sizeof *number, number,
                                     1, &made->event, NULL);
    return status;
}

static void release(const struct objects *made)
{
    assert_true(!made->event || !clWaitForEvents(1, &made->event));
    assert_true(!made->event || !clReleaseEvent(made->event));
    assert_true(!made->buffer || !clReleaseMemObject(made->buffer));
    assert_true(!made->kernel || !clReleaseKernel(made->kernel));
    assert_true(!made->program || !clReleaseProgram(made->program));
    assert_true(!made->queue || !clReleaseCommandQueue(made->queue));
    assert_true(!made->context || !clReleaseContext(made->context));
}

static bool tells_of_a_shortage(cl_int status)
{
    return status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
           status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

/* Returns whether the run came as far as that allocation. */
static bool run_without_allocation(long index)
{
    struct objects made = {0};
    cl_int number = 1;
    countdown = index;
    cl_int status = build(&made);
    status = status ? status : run(&made, &number);
    bool was_reached = index && !countdown;
    countdown = 0;
    release(&made);
    if (status == CL_SUCCESS)
        assert_int_equal(number, 7);
    else if (!was_reached || !tells_of_a_shortage(status))
        fail_msg("status %d without allocation %ld", status, index);
    return was_reached;
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    if (IS_SANITIZED)
        skip();
    run_without_allocation(0);
    long index = 1;
    while (run_without_allocation(index))
        index++;
    assert_true(index > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, session_open, session_close);
}
