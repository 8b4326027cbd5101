/* Making, mapping and sharing buffers, and the rules of their flags. */
#include "tests/support/patience.h"
#include "tests/support/probes.h"
#include "tests/support/session.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static cl_ulong memory_number(cl_mem memory, cl_mem_info name)
{
    cl_ulong value = 0;
    assert_success(clGetMemObjectInfo(memory, name, sizeof value, &value, NULL));
    return value;
}

static cl_mem try_sub_buffer(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size,
                             cl_int *error)
{
    return clCreateSubBuffer(buffer, flags, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, size}, error);
}

static void *try_map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size, cl_int *error)
{
    return clEnqueueMapBuffer(session.queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL,
                              error);
}

static cl_int unmap(cl_mem buffer, void *pointer)
{
    return clEnqueueUnmapMemObject(session.queue, buffer, pointer, 0, NULL, NULL);
}

static void bad_requests_get_their_codes(void **state)
{
    (void)state;
    static char host[16];
    static const struct {
        cl_mem_flags flags;
        size_t size;
        void *pointer;
        cl_int status;
        const char *words;
    } cases[] = {
        {0, 0, NULL, CL_INVALID_BUFFER_SIZE, "size is 0"},
        {0, SIZE_MAX, NULL, CL_INVALID_BUFFER_SIZE, "CL_DEVICE_MAX_MEM_ALLOC_SIZE"},
        {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, NULL, CL_INVALID_VALUE, "give kernels"},
        {CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 16, NULL, CL_INVALID_VALUE,
         "give the host"},
        {CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 16, host, CL_INVALID_VALUE, "excludes"},
        {1ULL << 40, 16, NULL, CL_INVALID_VALUE, "unknown bits"},
        {CL_MEM_COPY_HOST_PTR, 16, NULL, CL_INVALID_HOST_PTR, "is NULL"},
        {CL_MEM_ALLOC_HOST_PTR, 16, host, CL_INVALID_HOST_PTR, "given without"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_int error;
        assert_null(clCreateBuffer(session.context, cases[i].flags, cases[i].size, cases[i].pointer,
                                   &error));
        assert_status(error, cases[i].status);
        assert_message_has(cases[i].words);
    }
}

static void a_sub_buffer_is_an_aligned_part_of_a_whole_buffer(void **state)
{
    (void)state;
    char bytes[512] = {[130] = 42}, seen[4];
    cl_int error;
    cl_mem buffer = create_buffer(sizeof bytes, bytes);
    cl_mem part = try_sub_buffer(buffer, 0, 128, 200, &error);
    assert_success(error);
    assert_int_equal(memory_number(part, CL_MEM_OFFSET), 128);
    read_buffer(part, sizeof seen, seen);
    assert_int_equal(seen[2], 42);

    assert_null(try_sub_buffer(part, 0, 0, 4, &error));
    assert_status(error, CL_INVALID_MEM_OBJECT);
    assert_null(try_sub_buffer(buffer, 0, 64, 4, &error));
    assert_status(error, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    assert_null(try_sub_buffer(buffer, 0, 128, SIZE_MAX - 64, &error));
    assert_status(error, CL_INVALID_VALUE);
    assert_null(try_sub_buffer(buffer, 0, 128, 0, &error));
    assert_status(error, CL_INVALID_BUFFER_SIZE);
    assert_status(clEnqueueCopyBuffer(session.queue, buffer, part, 120, 0, 9, 0, NULL, NULL),
                  CL_MEM_COPY_OVERLAP);
    assert_success(clEnqueueCopyBuffer(session.queue, buffer, part, 120, 0, 8, 0, NULL, NULL));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clReleaseMemObject(part));
}

static void a_sub_buffer_may_narrow_access_but_not_widen_it(void **state)
{
    (void)state;
    static const struct {
        cl_mem_flags parent, asked, result; /* a result of 0 is a refusal */
    } cases[] = {
        {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_READ_ONLY},
        {CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, 0, CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR},
        {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_NO_ACCESS},
        {CL_MEM_HOST_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_HOST_READ_ONLY | CL_MEM_WRITE_ONLY},
        {CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, 0},
        {CL_MEM_WRITE_ONLY, CL_MEM_READ_ONLY, 0},
        {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY, 0},
        {0, CL_MEM_ALLOC_HOST_PTR, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cl_int error;
        cl_mem buffer = clCreateBuffer(session.context, cases[i].parent, 16, NULL, NULL);
        cl_mem part = try_sub_buffer(buffer, cases[i].asked, 0, 8, &error);
        assert_status(error, cases[i].result ? CL_SUCCESS : CL_INVALID_VALUE);
        if (part) {
            assert_int_equal(memory_number(part, CL_MEM_FLAGS), cases[i].result);
            assert_success(clReleaseMemObject(part));
        }
        assert_success(clReleaseMemObject(buffer));
    }
}

static void host_access_flags_bind_reads_writes_and_maps(void **state)
{
    (void)state;
    static const cl_mem_flags flags[] = {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY,
                                         CL_MEM_HOST_NO_ACCESS};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        cl_int reading = flags[i] == CL_MEM_HOST_READ_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
        cl_int writing = flags[i] == CL_MEM_HOST_WRITE_ONLY ? CL_SUCCESS : CL_INVALID_OPERATION;
        cl_int word = 0, error;
        cl_mem buffer = clCreateBuffer(session.context, flags[i], sizeof word, NULL, NULL);
        assert_success(clEnqueueFillBuffer(session.queue, buffer, &word, 4, 0, 4, 0, NULL, NULL));
        assert_status(
            clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, 4, &word, 0, NULL, NULL),
            reading);
        assert_status(
            clEnqueueWriteBuffer(session.queue, buffer, CL_TRUE, 0, 4, &word, 0, NULL, NULL),
            writing);
        try_map(buffer, CL_MAP_READ, 0, 4, &error);
        assert_status(error, reading);
        try_map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, &error);
        assert_status(error, writing);
        assert_success(clReleaseMemObject(buffer));
    }
}

static void a_map_is_the_hosts_own_memory_and_is_counted(void **state)
{
    (void)state;
    static char host[100];
    cl_int error;
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, 99, host + 1, NULL);
    assert_ptr_equal(try_map(buffer, CL_MAP_READ, 10, 5, &error), host + 11);
    assert_ptr_equal(try_map(buffer, CL_MAP_READ, 10, 9, &error), host + 11);
    assert_null(try_map(buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 1, &error));
    assert_status(error, CL_INVALID_VALUE);
    assert_null(clEnqueueMapBuffer(session.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 1, NULL, NULL,
                                   &error));
    assert_status(error, CL_INVALID_EVENT_WAIT_LIST);
    assert_status(clEnqueueUnmapMemObject(session.queue, buffer, host + 11, 1, NULL, NULL),
                  CL_INVALID_EVENT_WAIT_LIST);
    assert_int_equal(memory_number(buffer, CL_MEM_MAP_COUNT), 2);
    assert_status(unmap(buffer, host + 12), CL_INVALID_VALUE);
    assert_success(unmap(buffer, host + 11));
    assert_success(unmap(buffer, host + 11));
    assert_status(unmap(buffer, host + 11), CL_INVALID_VALUE);
    assert_success(clEnqueueMigrateMemObjects(session.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST,
                                              0, NULL, NULL));
    assert_success(clReleaseMemObject(buffer));
}

static void large_buffers_are_aligned_and_start_in_different_cache_sets(void **state)
{
    (void)state;
    cl_mem buffers[8];
    uintptr_t starts[COUNT_OF(buffers)];
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = create_buffer(4 << 20, NULL);
        starts[i] = (uintptr_t)try_map(buffers[i], CL_MAP_WRITE, 0, 1, NULL);
        assert_int_equal(starts[i] % 128, 0);
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(starts[i] % 4096, starts[j] % 4096);
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_success(clReleaseMemObject(buffers[i]));
}

static void freed_buffers_are_kept_only_within_a_bound(void **state)
{
    (void)state;
    size_t before = mapped_bytes();
    for (size_t size = 40 << 20; size < 140 << 20; size += 1 << 20)
        assert_success(clReleaseMemObject(create_buffer(size, NULL)));
    assert_in_range(mapped_bytes(), 0, before + (1100 << 20));
}

/* Returns NULL unless another thread's buffer shared a byte with one of its own. */
static void *churn_buffers(void *mark)
{
    for (size_t round = 0; round < 200; round++) {
        size_t size = 1000 + round % 5 * 100000;
        cl_mem buffer = clCreateBuffer(session.context, 0, size, NULL, NULL);
        char last = 0;
        clEnqueueFillBuffer(session.queue, buffer, mark, 1, 0, size, 0, NULL, NULL);
        clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, size - 1, 1, &last, 0, NULL, NULL);
        clReleaseMemObject(buffer);
        if (last != *(char *)mark)
            return mark;
    }
    return NULL;
}

static void threads_make_and_free_buffers_side_by_side(void **state)
{
    (void)state;
    static char marks[] = {1, 2, 3, 4};
    pthread_t threads[COUNT_OF(marks)];
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, churn_buffers, &marks[i]), 0);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        void *failure;
        assert_int_equal(pthread_join(threads[i], &failure), 0);
        assert_null(failure);
    }
}

static void a_device_address_is_given_only_when_asked_for(void **state)
{
    (void)state;
    const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    cl_mem buffer = clCreateBufferWithProperties(session.context, properties, 0, 256, NULL, NULL);
    cl_mem part = try_sub_buffer(buffer, 0, 128, 4, NULL), plain = create_buffer(4, NULL);
    cl_mem_device_address_ext address = memory_number(part, CL_MEM_DEVICE_ADDRESS_EXT);
    assert_int_equal(address, memory_number(buffer, CL_MEM_DEVICE_ADDRESS_EXT) + 128);
    assert_status(clGetMemObjectInfo(plain, CL_MEM_DEVICE_ADDRESS_EXT, 0, NULL, NULL),
                  CL_INVALID_OPERATION);

    cl_kernel kernel =
        build_kernel("kernel void set(global int *p, int x) { *p = x; }", NULL, "set");
    assert_success(EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, 0, address));
    assert_status(EXTENSION(clSetKernelArgDevicePointerEXT)(kernel, 1, address),
                  CL_INVALID_ARG_INDEX);
    cl_int value = 77;
    SET_ARGUMENT(kernel, 1, value);
    launch_1d(kernel, 1, 0);
    value = 0;
    read_buffer(part, sizeof value, &value);
    assert_int_equal(value, 77);
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(plain));
    assert_success(clReleaseMemObject(part));
    assert_success(clReleaseMemObject(buffer));
}

static void note_end(cl_mem memory, void *has_ended)
{
    (void)memory;
    atomic_fetch_add((atomic_uint *)has_ended, 1);
}

static void a_buffer_outlives_the_launches_that_have_only_its_address(void **state)
{
    (void)state;
    const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    cl_int value = 77;
    cl_mem source = clCreateBufferWithProperties(session.context, properties, CL_MEM_COPY_HOST_PTR,
                                                 sizeof value, &value, NULL);
    atomic_uint has_ended = 0;
    assert_success(clSetMemObjectDestructorCallback(source, note_end, &has_ended));
    cl_mem target = create_buffer(sizeof value, NULL);
    cl_kernel kernel =
        build_kernel("kernel void get(global int *a, global int *b) { *b = *a; }", NULL, "get");
    assert_success(EXTENSION(clSetKernelArgDevicePointerEXT)(
        kernel, 0, memory_number(source, CL_MEM_DEVICE_ADDRESS_EXT)));
    SET_ARGUMENT(kernel, 1, target);
    cl_event gate = clCreateUserEvent(session.context, NULL);
    assert_success(clEnqueueTask(session.queue, kernel, 1, &gate, NULL));
    assert_success(clReleaseMemObject(source));
    assert_false(has_ended);
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    value = 0;
    read_buffer(target, sizeof value, &value);
    assert_int_equal(value, 77);
    assert_true(await_count(&has_ended, 1));
    assert_success(clReleaseEvent(gate));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(target));
}

/* Programs stage their data in a mapped buffer, and release it without waiting. */
static void a_buffer_outlives_its_waiting_maps_unmaps_and_migrations(void **state)
{
    (void)state;
    enum { MAPPED, UNMAPPED, MIGRATED, BUFFER_COUNT };
    cl_command_queue queue = session.queue;
    cl_int value = 77;
    cl_mem target = create_buffer(sizeof value, NULL), buffers[BUFFER_COUNT];
    atomic_uint has_ended[BUFFER_COUNT] = {0};
    for (int i = 0; i < BUFFER_COUNT; i++) {
        buffers[i] = create_buffer(sizeof value, &value);
        assert_success(clSetMemObjectDestructorCallback(buffers[i], note_end, &has_ended[i]));
    }
    void *staged = clEnqueueMapBuffer(queue, buffers[UNMAPPED], CL_TRUE, CL_MAP_READ, 0,
                                      sizeof value, 0, NULL, NULL, NULL);
    cl_event gate = clCreateUserEvent(session.context, NULL);
    assert_success(
        clEnqueueWriteBuffer(queue, target, CL_FALSE, 0, sizeof value, staged, 1, &gate, NULL));
    assert_success(clEnqueueUnmapMemObject(queue, buffers[UNMAPPED], staged, 0, NULL, NULL));
    assert_non_null(clEnqueueMapBuffer(queue, buffers[MAPPED], CL_FALSE, CL_MAP_READ, 0,
                                       sizeof value, 0, NULL, NULL, NULL));
    assert_success(clEnqueueMigrateMemObjects(queue, 2, (cl_mem[]){target, buffers[MIGRATED]}, 0, 0,
                                              NULL, NULL));
    unsigned early_ends = 0;
    for (int i = 0; i < BUFFER_COUNT; i++) {
        assert_success(clReleaseMemObject(buffers[i]));
        early_ends += has_ended[i];
    }
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_int_equal(early_ends, 0);
    value = 0;
    read_buffer(target, sizeof value, &value);
    assert_int_equal(value, 77);
    for (int i = 0; i < BUFFER_COUNT; i++)
        assert_true(await_count(&has_ended[i], 1));
    assert_success(clReleaseEvent(gate));
    assert_success(clReleaseMemObject(target));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_requests_get_their_codes),
        cmocka_unit_test(a_sub_buffer_is_an_aligned_part_of_a_whole_buffer),
        cmocka_unit_test(a_sub_buffer_may_narrow_access_but_not_widen_it),
        cmocka_unit_test(host_access_flags_bind_reads_writes_and_maps),
        cmocka_unit_test(a_map_is_the_hosts_own_memory_and_is_counted),
        cmocka_unit_test(large_buffers_are_aligned_and_start_in_different_cache_sets),
        cmocka_unit_test(freed_buffers_are_kept_only_within_a_bound),
        cmocka_unit_test(threads_make_and_free_buffers_side_by_side),
        cmocka_unit_test(a_device_address_is_given_only_when_asked_for),
        cmocka_unit_test(a_buffer_outlives_the_launches_that_have_only_its_address),
        cmocka_unit_test(a_buffer_outlives_its_waiting_maps_unmaps_and_migrations),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
