/* Where objects' bytes lie: apart from the host's heap, from each other and from other contexts',
 * and in the process only while they are used. */
#include "tests/support/patience.h"
#include "tests/support/probes.h"
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void a_rounded_up_range_harms_no_neighbour(void **state)
{
    (void)state;
    enum { COUNT = 24, GROUP = 1024, BEFORE = 64, ELEMENT = sizeof(cl_float4) };
    cl_kernel kernel = build_kernel(
        "kernel void k(global float4 *a) { a[(int)get_global_id(0) - 64] = 1; }", NULL, "k");
    for (size_t items = 1; items < 100000; items = items * 4 + 1) {
        size_t size = items * ELEMENT;
        char *zeros = calloc(size, 1), *hosts[COUNT];
        cl_mem buffers[COUNT];
        for (int i = 0; i < COUNT; i++) {
            buffers[i] = create_buffer(size, zeros);
            hosts[i] = calloc(size, 1);
        }
        for (int i = 0; i < COUNT; i += 2) {
            SET_ARGUMENT(kernel, 0, buffers[i]);
            launch_1d(kernel, BEFORE + (items + GROUP - 1) / GROUP * GROUP, 0);
        }
        for (int i = 0; i < COUNT; i++) {
            assert_memory_equal(hosts[i], zeros, size);
            read_buffer(buffers[i], size, hosts[i]);
            assert_int_equal(memcmp(hosts[i], zeros, size) == 0, i % 2);
            assert_success(clReleaseMemObject(buffers[i]));
            free(hosts[i]);
        }
        free(zeros);
    }
    assert_success(clReleaseKernel(kernel));
}

static void many_small_allocations_stay_apart(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    static unsigned char *blocks[COUNT];
    for (size_t step = 1; step <= 3; step++) {
        for (size_t i = 0; i < COUNT; i += step) {
            clSVMFree(session.context, blocks[i]);
            blocks[i] = clSVMAlloc(session.context, 0, 1 + i % 700, 0);
            assert_non_null(blocks[i]);
            memset(blocks[i], (int)(i % 251), 1 + i % 700);
        }
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(blocks[i][0] == i % 251 && blocks[i][i % 700] == i % 251);
        clSVMFree(session.context, blocks[i]);
    }
}

enum kind { BUFFER, IMAGE, SHARED, KIND_COUNT };

/* Makes an object, fills it with `mark` and frees it. Returns whether it held `other` before. */
static bool replace_mark(cl_context context, enum kind kind, size_t size, int mark, int other)
{
    cl_command_queue queue = clCreateCommandQueue(context, session.device, 0, NULL);
    const size_t origin[3] = {0}, region[3] = {size < 4096 ? size : 4096, (size + 4095) / 4096, 1};
    cl_mem memory = NULL;
    void *bytes;
    if (kind == SHARED) {
        bytes = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
    } else if (kind == BUFFER) {
        memory = clCreateBuffer(context, 0, size, NULL, NULL);
        bytes =
            clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
    } else {
        memory = clCreateImage2D(context, 0, &(cl_image_format){CL_R, CL_UNORM_INT8}, region[0],
                                 region[1], 0, NULL, NULL);
        bytes = clEnqueueMapImage(queue, memory, CL_TRUE, CL_MAP_WRITE, origin, region,
                                  &(size_t){0}, NULL, 0, NULL, NULL, NULL);
    }
    assert_non_null(bytes);
    bool has_other = memchr(bytes, other, size);
    memset(bytes, mark, size);
    if (memory)
        assert_success(clReleaseMemObject(memory));
    else
        clSVMFree(context, bytes);
    assert_success(clReleaseCommandQueue(queue));
    return has_other;
}

static void no_object_holds_another_contexts_bytes(void **state)
{
    (void)state;
    cl_context lasting = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
    int mark = 2;
    for (size_t size = 16; size <= 16 << 20; size *= 4) {
        for (enum kind kind = 0; kind < KIND_COUNT; kind++, mark++) {
            cl_context brief = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
            assert_false(replace_mark(brief, kind, size, mark, mark - 1));
            assert_false(replace_mark(lasting, kind, size, 255, mark));
            assert_false(replace_mark(brief, kind, size, mark, 255));
            assert_success(clReleaseContext(brief));
        }
    }
    assert_success(clReleaseContext(lasting));
}

static long resident_mebibytes(void)
{
    return (long)(resident_bytes() >> 20);
}

static void freed_memory_goes_back_while_the_context_lives(void **state)
{
    (void)state;
    enum { TOTAL = 128 << 20, SMALL = 64 << 10, MOST_KEPT_MEBIBYTES = 32 };
    static void *blocks[TOTAL / SMALL];
    for (size_t size = SMALL; size <= TOTAL; size *= 512) {
        long most = resident_mebibytes() + MOST_KEPT_MEBIBYTES;
        for (size_t i = 0; i < TOTAL / size; i++) {
            blocks[i] = clSVMAlloc(session.context, 0, size, 0);
            assert_non_null(blocks[i]);
            memset(blocks[i], 1, size);
        }
        assert_true(resident_mebibytes() > most);
        for (size_t i = 0; i < TOTAL / size; i++)
            clSVMFree(session.context, blocks[i]);
        for (int i = 0; i < MOST_POLLS / 100 && resident_mebibytes() > most; i++)
            usleep(100 * POLL_MICROSECONDS);
        assert_true(resident_mebibytes() <= most);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freed_memory_goes_back_while_the_context_lives),
        cmocka_unit_test(a_rounded_up_range_harms_no_neighbour),
        cmocka_unit_test(many_small_allocations_stay_apart),
        cmocka_unit_test(no_object_holds_another_contexts_bytes),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
