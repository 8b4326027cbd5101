/* What the driver asks of hwloc on a machine of two nodes with a CPU each. This program stands
 * between them, and passes each request on: a real machine with one node refuses half of them. */
#include "tests/support/session.h"

#include <dlfcn.h>
#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MIB = 1 << 20, LARGE = 16 * MIB, MOST_REQUESTS = 64, UNBOUND = -1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct request {
    uintptr_t start, size;
    int node;
} requests[MOST_REQUESTS];
static unsigned request_count;
static int cpus[2];
static cl_device_id parts[2];

int hwloc_get_membind(hwloc_topology_t topology, hwloc_bitmap_t set, hwloc_membind_policy_t *policy,
                      int flags)
{
    (void)topology, (void)set, (void)flags;
    *policy = HWLOC_MEMBIND_FIRSTTOUCH;
    return 0;
}

int hwloc_set_area_membind(hwloc_topology_t topology, const void *start, size_t size,
                           hwloc_const_bitmap_t set, hwloc_membind_policy_t policy, int flags)
{
    pthread_mutex_lock(&lock);
    if (request_count < MOST_REQUESTS && flags & HWLOC_MEMBIND_MIGRATE)
        requests[request_count++] =
            (struct request){(uintptr_t)start, size, hwloc_bitmap_first(set)};
    pthread_mutex_unlock(&lock);
    __typeof__(&hwloc_set_area_membind) real = dlsym(RTLD_NEXT, "hwloc_set_area_membind");
    return real(topology, start, size, set, policy, flags);
}

static int node_at(const void *address)
{
    for (unsigned i = request_count; i-- > 0;)
        if ((uintptr_t)address - requests[i].start < requests[i].size)
            return requests[i].node;
    return UNBOUND;
}

static cl_command_queue queue_on(cl_context context, cl_device_id device)
{
    return clCreateCommandQueueWithProperties(context, device, NULL, NULL);
}

static char *bytes_of(cl_command_queue queue, cl_mem buffer)
{
    char *bytes =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, NULL);
    assert_success(clEnqueueUnmapMemObject(queue, buffer, bytes, 0, NULL, NULL));
    assert_success(clFinish(queue));
    return bytes;
}

static void assert_halves(const char *bytes, int first, int second)
{
    assert_int_equal(node_at(bytes), first);
    assert_int_equal(node_at(bytes + LARGE / 2 - MIB), first);
    assert_int_equal(node_at(bytes + LARGE / 2 + MIB), second);
    assert_int_equal(node_at(bytes + LARGE - 1), second);
}

static void a_large_buffer_is_striped_before_it_is_filled(void **state)
{
    (void)state;
    static char contents[LARGE];
    memset(contents, 7, LARGE);
    cl_mem buffer = create_buffer(LARGE, contents);
    const char *bytes = bytes_of(session.queue, buffer);
    assert_halves(bytes, 0, 1);
    assert_int_equal(memcmp(bytes, contents, LARGE), 0);
    assert_success(clReleaseMemObject(buffer));

    /* Its mapping would do for this one, but for the stripes. */
    request_count = 0;
    buffer = create_buffer(LARGE - 2 * MIB, NULL);
    assert_int_equal(request_count, 2);
    assert_success(clReleaseMemObject(buffer));
}

static void a_sub_devices_memory_stays_on_its_node(void **state)
{
    (void)state;
    for (int node = 0; node < 2; node++) {
        cl_context context = clCreateContext(NULL, 1, &parts[node], NULL, NULL, NULL);
        cl_command_queue queue = queue_on(context, parts[node]);
        static const size_t sizes[] = {64, LARGE, LARGE, LARGE - MIB}; /* the last two recycled */
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            cl_mem buffer = clCreateBuffer(context, 0, sizes[i], NULL, NULL);
            assert_int_equal(node_at(bytes_of(queue, buffer)), node);
            assert_int_equal(node_at(bytes_of(queue, buffer) + sizes[i] - 1), node);
            assert_success(clReleaseMemObject(buffer));
        }
        assert_success(clReleaseCommandQueue(queue));
        assert_success(clReleaseContext(context));
    }
}

static void migrate(cl_command_queue queue, cl_mem buffer, cl_mem_migration_flags flags)
{
    assert_success(clEnqueueMigrateMemObjects(queue, 1, &buffer, flags, 0, NULL, NULL));
    assert_success(clFinish(queue));
}

static void migration_moves_pages_between_devices(void **state)
{
    (void)state;
    cl_context context = clCreateContext(NULL, 2, parts, NULL, NULL, NULL);
    cl_command_queue queues[] = {queue_on(context, parts[0]), queue_on(context, parts[1])};
    cl_mem buffer = clCreateBuffer(context, 0, LARGE, NULL, NULL);
    cl_mem back = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){LARGE / 2, LARGE / 2}, NULL);
    const char *bytes = bytes_of(queues[0], buffer);
    migrate(queues[1], buffer, CL_MIGRATE_MEM_OBJECT_HOST);
    assert_halves(bytes, UNBOUND, UNBOUND);
    migrate(queues[1], buffer, 0);
    assert_halves(bytes, 1, 1);
    migrate(queues[0], back, 0);
    assert_halves(bytes, 1, 0);

    void *pointer = EXTENSION(clDeviceMemAllocINTEL)(context, parts[1], NULL, LARGE, 0, NULL);
    assert_halves(pointer, 1, 1);
    assert_success(
        EXTENSION(clEnqueueMigrateMemINTEL)(queues[0], pointer, LARGE / 2, 0, 0, NULL, NULL));
    assert_success(clFinish(queues[0]));
    assert_halves(pointer, 0, 1);
    assert_success(
        clEnqueueSVMMigrateMem(queues[0], 1, (const void **)&pointer, NULL, 0, 0, NULL, NULL));
    assert_success(clFinish(queues[0]));
    assert_halves(pointer, 0, 0);

    assert_success(clReleaseMemObject(back));
    assert_success(clReleaseMemObject(buffer));
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        assert_success(clReleaseCommandQueue(queues[i]));
    assert_success(clReleaseContext(context));
}

static void run_on(int first, int last)
{
    cpu_set_t mask;
    CPU_ZERO(&mask);
    CPU_SET(cpus[first], &mask);
    CPU_SET(cpus[last], &mask);
    sched_setaffinity(0, sizeof mask, &mask);
}

/* The host runs such a tiny kernel itself. */
static void local_memory_follows_its_thread(void **state)
{
    (void)state;
    cl_kernel kernel =
        build_kernel("kernel void k(global ulong *p, local int *l) { *p = (ulong)l; }", NULL, "k");
    cl_mem result = create_buffer(sizeof(void *), NULL);
    SET_ARGUMENT(kernel, 0, result);
    assert_success(clSetKernelArg(kernel, 1, 64, NULL));
    for (int round = 0; round < 3; round++) {
        run_on(round % 2, round % 2);
        void *local = NULL;
        /* After a launch that was slow by chance, a worker runs the next few. */
        for (int tries = 0; tries < 1000 && (!local || node_at(local) != round % 2); tries++) {
            launch_1d(kernel, 1, 1);
            read_buffer(result, sizeof local, (void *)&local);
        }
        if (round > 0)
            assert_int_equal(node_at(local), round % 2);
    }
    assert_success(clReleaseMemObject(result));
    assert_success(clReleaseKernel(kernel));
}

static int open_and_cut(void **state)
{
    static const cl_device_partition_property by_node[] = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
                                                           CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0};
    return session_open(state) || clCreateSubDevices(session.device, by_node, 2, parts, NULL);
}

static int forget_requests(void **state)
{
    (void)state;
    request_count = 0;
    return 0;
}

int main(void)
{
    cpu_set_t mask;
    int count = 0;
    sched_getaffinity(0, sizeof mask, &mask);
    for (int cpu = 0; cpu < CPU_SETSIZE && count < 2; cpu++)
        if (CPU_ISSET(cpu, &mask))
            cpus[count++] = cpu;
#ifdef WEFT_OPENMP
    count = 0; /* its threads are not the driver's to place */
#endif
    if (count < 2)
        return 77;
    run_on(0, 1);
    char shape[128];
    snprintf(shape, sizeof shape, "pack:2 [numa(memory=1073741824)] core:1 pu:1(indexes=%d,%d)",
             cpus[0], cpus[1]);
    setenv("HWLOC_SYNTHETIC", shape, true);
    setenv("HWLOC_THISSYSTEM", "1", true);
    setenv("WEFT_THREADS", "2", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_large_buffer_is_striped_before_it_is_filled, forget_requests),
        cmocka_unit_test_setup(a_sub_devices_memory_stays_on_its_node, forget_requests),
        cmocka_unit_test_setup(migration_moves_pages_between_devices, forget_requests),
        cmocka_unit_test_setup(local_memory_follows_its_thread, forget_requests),
    };
    return cmocka_run_group_tests(tests, open_and_cut, session_close);
}
