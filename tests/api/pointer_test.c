/* Shared virtual memory and unified shared memory. */
#include "tests/support/session.h"

#include <string.h>

static cl_ulong allocation_number(const void *pointer, cl_mem_info_intel name)
{
    cl_ulong value = 0;
    assert_success(EXTENSION(clGetMemAllocInfoINTEL)(session.context, pointer, name, sizeof value,
                                                     &value, NULL));
    return value;
}

static void svm_is_aligned_as_asked_or_refused(void **state)
{
    (void)state;
    for (cl_uint alignment = 1; alignment <= 1 << 20; alignment *= 4) {
        for (size_t size = 1; size <= 1 << 20; size <<= 10) {
            char *bytes =
                clSVMAlloc(session.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, alignment);
            assert_non_null(bytes);
            assert_int_equal((uintptr_t)bytes % alignment, 0);
            memset(bytes, 1, size);
            clSVMFree(session.context, bytes);
        }
    }
    assert_null(clSVMAlloc(session.context, 0, 0, 0));
    assert_null(clSVMAlloc(session.context, 0, SIZE_MAX, 0));
    assert_null(clSVMAlloc(session.context, 0, 8, 3));
    assert_null(clSVMAlloc(session.context, CL_MEM_USE_HOST_PTR, 8, 0));
    assert_null(clSVMAlloc(session.context, CL_MEM_SVM_ATOMICS, 8, 0));
    assert_message_has("needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
}

static void svm_is_filled_copied_and_mapped(void **state)
{
    (void)state;
    cl_command_queue queue = session.queue;
    cl_short *values = clSVMAlloc(session.context, 0, 16, 0), seen[4];
    assert_success(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, values, 16, 0, NULL, NULL));
    memset(values, 0, 16);
    assert_success(clEnqueueSVMUnmap(queue, values, 0, NULL, NULL));
    assert_success(clEnqueueSVMMemFill(queue, values + 1, &(cl_short){258}, 2, 4, 0, NULL, NULL));
    assert_success(clEnqueueSVMMemcpy(queue, CL_TRUE, seen, values, sizeof seen, 0, NULL, NULL));
    assert_memory_equal(seen, ((cl_short[]){0, 258, 258, 0}), sizeof seen);
    assert_status(clEnqueueSVMMemcpy(queue, CL_TRUE, values + 1, values, 3, 0, NULL, NULL),
                  CL_MEM_COPY_OVERLAP);
    assert_status(clEnqueueSVMMemFill(queue, values + 1, seen, 4, 4, 0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clEnqueueSVMMigrateMem(queue, 1, (const void *[]){values + 1}, (size_t[]){15}, 0,
                                         0, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_success(clEnqueueSVMFree(queue, 1, (void *[]){values}, NULL, NULL, 0, NULL, NULL));
    assert_success(clFinish(queue));
    assert_status(EXTENSION(clMemFreeINTEL)(session.context, values), CL_INVALID_VALUE);
}

static void free_and_count(cl_command_queue queue, cl_uint count, void *pointers[], void *total)
{
    (void)queue;
    for (cl_uint i = 0; i < count; i++)
        clSVMFree(session.context, pointers[i]);
    *(cl_uint *)total += count;
}

static void an_enqueued_free_hands_its_callback_a_copy_of_the_list(void **state)
{
    (void)state;
    void *first = clSVMAlloc(session.context, 0, 8, 0);
    void *pointers[] = {first, clSVMAlloc(session.context, 0, 8, 0)};
    cl_uint total = 0;
    cl_event gate = clCreateUserEvent(session.context, NULL);
    assert_success(
        clEnqueueSVMFree(session.queue, 2, pointers, free_and_count, &total, 1, &gate, NULL));
    pointers[0] = NULL;
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(session.queue));
    assert_int_equal(total, 2);
    assert_status(EXTENSION(clMemFreeINTEL)(session.context, first), CL_INVALID_VALUE);
    assert_success(clReleaseEvent(gate));
}

static void a_buffer_knows_that_it_lies_in_svm(void **state)
{
    (void)state;
    void *bytes = clSVMAlloc(session.context, 0, 64, 0);
    cl_int error;
    assert_null(clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, 65, bytes, &error));
    assert_status(error, CL_INVALID_BUFFER_SIZE);
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, 64, bytes, &error);
    cl_bool is_shared = CL_FALSE;
    assert_success(
        clGetMemObjectInfo(buffer, CL_MEM_USES_SVM_POINTER, sizeof is_shared, &is_shared, NULL));
    assert_true(is_shared);
    assert_success(clReleaseMemObject(buffer));
    clSVMFree(session.context, bytes);
}

static void unified_allocations_are_found_from_any_of_their_bytes(void **state)
{
    (void)state;
    char *all[200];
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = i % 2 ? EXTENSION(clHostMemAllocINTEL)(session.context, NULL, i + 1, 0, NULL)
                       : EXTENSION(clDeviceMemAllocINTEL)(session.context, session.device, NULL,
                                                          i + 1, 0, NULL);
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        assert_int_equal(allocation_number(all[i] + i, CL_MEM_ALLOC_BASE_PTR_INTEL),
                         (uintptr_t)all[i]);
        assert_int_equal(allocation_number(all[i] + i / 2, CL_MEM_ALLOC_SIZE_INTEL), i + 1);
        assert_int_equal(allocation_number(all[i], CL_MEM_ALLOC_TYPE_INTEL),
                         i % 2 ? CL_MEM_TYPE_HOST_INTEL : CL_MEM_TYPE_DEVICE_INTEL);
        assert_int_equal(allocation_number(all[i], CL_MEM_ALLOC_DEVICE_INTEL),
                         i % 2 ? 0 : (uintptr_t)session.device);
        assert_int_not_equal(allocation_number(all[i] + i + 1, CL_MEM_ALLOC_BASE_PTR_INTEL),
                             (uintptr_t)all[i]);
        assert_success(EXTENSION(clMemFreeINTEL)(session.context, all[i]));
        assert_int_equal(allocation_number(all[i], CL_MEM_ALLOC_TYPE_INTEL),
                         CL_MEM_TYPE_UNKNOWN_INTEL);
    }
}

static void bad_unified_requests_get_their_codes(void **state)
{
    (void)state;
    const cl_mem_properties_intel on_host[] = {CL_MEM_ALLOC_FLAGS_INTEL,
                                               CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
    cl_int error;
    assert_null(EXTENSION(clHostMemAllocINTEL)(session.context, on_host, 8, 0, &error));
    assert_status(error, CL_INVALID_PROPERTY);
    assert_null(EXTENSION(clHostMemAllocINTEL)(session.context, NULL, 0, 0, &error));
    assert_status(error, CL_INVALID_BUFFER_SIZE);
    assert_null(EXTENSION(clHostMemAllocINTEL)(session.context, NULL, 8, 256, &error));
    assert_status(error, CL_INVALID_VALUE);
    assert_null(EXTENSION(clDeviceMemAllocINTEL)(session.context, NULL, NULL, 8, 0, &error));
    assert_status(error, CL_INVALID_DEVICE);
    char *shared = EXTENSION(clSharedMemAllocINTEL)(session.context, NULL, on_host, 8, 0, &error);
    assert_int_equal(allocation_number(shared, CL_MEM_ALLOC_FLAGS_INTEL), on_host[1]);
    assert_status(EXTENSION(clMemFreeINTEL)(session.context, shared + 1), CL_INVALID_VALUE);
    assert_success(EXTENSION(clMemFreeINTEL)(session.context, shared));
}

static void a_kernel_follows_pointers_through_every_kind_of_memory(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    static cl_int system_memory[COUNT], seen[COUNT];
    cl_int *device_memory = EXTENSION(clDeviceMemAllocINTEL)(session.context, session.device, NULL,
                                                             sizeof seen, 0, NULL);
    cl_int **table =
        (cl_int **)clSVMAlloc(session.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof *table, 0);
    table[0] = system_memory;
    for (int i = 0; i < COUNT; i++)
        system_memory[i] = i;
    cl_kernel kernel =
        build_kernel("kernel void add(global int *sum, global ulong *table)\n"
                     "{ sum[get_global_id(0)] += ((global int *)*table)[get_global_id(0)]; }",
                     NULL, "add");
    assert_success(EXTENSION(clSetKernelArgMemPointerINTEL)(kernel, 0, device_memory));
    assert_success(clSetKernelArgSVMPointer(kernel, 1, table));
    assert_success(EXTENSION(clEnqueueMemFillINTEL)(session.queue, device_memory, &(cl_int){5}, 4,
                                                    sizeof seen, 0, NULL, NULL));
    assert_success(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0,
                                          NULL, NULL));
    assert_success(EXTENSION(clEnqueueMemcpyINTEL)(session.queue, CL_FALSE, seen, device_memory,
                                                   sizeof seen, 0, NULL, NULL));
    assert_success(EXTENSION(clMemBlockingFreeINTEL)(session.context, device_memory));
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(seen[i], i + 5);
    clSVMFree(session.context, table);
    assert_success(clReleaseKernel(kernel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(svm_is_aligned_as_asked_or_refused),
        cmocka_unit_test(svm_is_filled_copied_and_mapped),
        cmocka_unit_test(an_enqueued_free_hands_its_callback_a_copy_of_the_list),
        cmocka_unit_test(a_buffer_knows_that_it_lies_in_svm),
        cmocka_unit_test(unified_allocations_are_found_from_any_of_their_bytes),
        cmocka_unit_test(bad_unified_requests_get_their_codes),
        cmocka_unit_test(a_kernel_follows_pointers_through_every_kind_of_memory),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
