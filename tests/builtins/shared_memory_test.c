/* Kernels on shared virtual memory of each kind, and atomics between them and the host. */
#include "tests/support/patience.h"
#include "tests/support/session.h"

#include <stdatomic.h>

enum { ITEMS = 200, ROUNDS = 500 };

struct node {
    struct node *next;
    cl_int value;
};

struct mailbox {
    atomic_uint stage, count;
    cl_int letter;
};

static const char source[] =
    "struct node { global struct node *next; int value; };\n"
    "kernel void walk(global struct node *nodes, global int *sums) {\n"
    "    int sum = 0;\n"
    "    for (global struct node *at = nodes + get_global_id(0); at; at = at->next)\n"
    "        sum += at->value;\n"
    "    sums[get_global_id(0)] = sum;\n"
    "}\n"
    "#define ALL memory_scope_all_svm_devices\n"
    "struct mailbox { atomic_uint stage, count; int letter; };\n"
    "kernel void answer(global struct mailbox *box) {\n"
    "    atomic_store_explicit(&box->stage, 1, memory_order_release, ALL);\n"
    "    while (atomic_load_explicit(&box->stage, memory_order_acquire, ALL) != 2) {}\n"
    "    box->letter *= 2;\n"
    "    atomic_store_explicit(&box->stage, 3, memory_order_release, ALL);\n"
    "}\n"
    "kernel void count(global struct mailbox *box, int rounds) {\n"
    "    for (int i = 0; i < rounds; i++)\n"
    "        atomic_fetch_add_explicit(&box->count, 1, memory_order_relaxed, ALL);\n"
    "}";

static void start(cl_kernel kernel, size_t items, cl_event *event)
{
    assert_success(
        clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &items, NULL, 0, NULL, event));
    assert_success(clFlush(session.queue));
}

/* Each node leads to the one at half its index, in a block that is no argument of the kernel. */
static void lists_cross_coarse_allocations(void **state)
{
    (void)state;
    struct node *blocks[2];
    for (int b = 0; b < 2; b++) {
        size_t size = ITEMS * sizeof(struct node);
        blocks[b] = clSVMAlloc(session.context, 0, size, 0);
        assert_success(
            clEnqueueSVMMap(session.queue, CL_TRUE, CL_MAP_WRITE, blocks[b], size, 0, NULL, NULL));
        for (int i = 0; i < ITEMS; i++)
            blocks[b][i] = (struct node){i ? &blocks[0][i / 2] : NULL, i};
        assert_success(clEnqueueSVMUnmap(session.queue, blocks[b], 0, NULL, NULL));
    }
    cl_int sums[ITEMS];
    cl_mem out = create_buffer(sizeof sums, NULL);
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "walk");
    assert_success(clSetKernelArgSVMPointer(kernel, 0, blocks[1]));
    assert_success(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *),
                                       (const void *)blocks));
    SET_ARGUMENT(kernel, 1, out);
    launch_1d(kernel, ITEMS, 0);
    read_buffer(out, sizeof sums, sums);
    for (int i = 0; i < ITEMS; i++)
        assert_int_equal(sums[i], 2 * i - __builtin_popcount(i));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
    clSVMFree(session.context, blocks[0]);
    clSVMFree(session.context, blocks[1]);
}

static void exchange_letters(struct mailbox *box)
{
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "answer");
    assert_success(clSetKernelArgSVMPointer(kernel, 0, box));
    start(kernel, 1, NULL);
    assert_true(await_count(&box->stage, 1));
    box->letter = 21;
    atomic_store_explicit(&box->stage, 2, memory_order_release);
    assert_true(await_count(&box->stage, 3));
    assert_int_equal(box->letter, 42);
    assert_success(clReleaseKernel(kernel));
}

static void count_together(struct mailbox *box)
{
    cl_kernel kernel = build_kernel(source, "-cl-std=CL2.0", "count");
    cl_int rounds = ROUNDS, own = 0, status = CL_QUEUED;
    cl_event event;
    assert_success(clSetKernelArgSVMPointer(kernel, 0, box));
    SET_ARGUMENT(kernel, 1, rounds);
    start(kernel, ITEMS, &event);
    for (; status > CL_COMPLETE; own++) {
        atomic_fetch_add_explicit(&box->count, 1, memory_order_relaxed);
        assert_success(
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    }
    assert_int_equal(atomic_load(&box->count), own + ITEMS * ROUNDS);
    assert_success(clReleaseEvent(event));
    assert_success(clReleaseKernel(kernel));
}

static void atomics_reach_the_host_in_fine_and_system_memory(void **state)
{
    (void)state;
    struct mailbox on_stack;
    struct mailbox *boxes[] = {clSVMAlloc(session.context,
                                          CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
                                          sizeof on_stack, 0),
                               &on_stack};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        assert_non_null(boxes[i]);
        atomic_init(&boxes[i]->stage, 0);
        atomic_init(&boxes[i]->count, 0);
        exchange_letters(boxes[i]);
        count_together(boxes[i]);
    }
    clSVMFree(session.context, boxes[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_cross_coarse_allocations),
        cmocka_unit_test(atomics_reach_the_host_in_fine_and_system_memory),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
