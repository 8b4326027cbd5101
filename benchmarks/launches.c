/* What a launch costs, and how much of all threads' speed kernels of each length get. Each figure
 * is the median of many rounds. */
#include "weft/opencl.h"

#include "examples/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char source[] = "kernel void add(global uint *a) { a[get_global_id(0)] += 1; }\n"
                             "kernel void add_group(global uint *a) {\n"
                             "    a[get_global_id(0)] += get_group_id(0);\n"
                             "}\n"
                             "kernel void churn(global uint *a, uint rounds) {\n"
                             "    uint value = a[get_global_id(0)];\n"
                             "    for (uint i = 0; i < rounds; i++)\n"
                             "        value = (value ^ value >> 15) * 2654435761u + i;\n"
                             "    a[get_global_id(0)] = value + get_group_id(0);\n"
                             "}\n";

enum {
    GROUP = 64,
    MOST_ITEMS = 1 << 20,
    CHAIN = 1000,
    MOST_ROUNDS = 2001,
    PAUSE_MICROSECONDS = 2000
};

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem values;
static cl_command_buffer_khr recorded;
static double idle_until; /* a round's time counts from here */

#define EXTENSION(name)                                                                            \
    ((__typeof__(&(name)))clGetExtensionFunctionAddressForPlatform(platform, #name))

struct trial {
    cl_kernel kernel;
    size_t items;
    const size_t *local_size;
    unsigned launches; /* before each clFinish */
    unsigned pause;    /* microseconds before each round, in which the threads park */
};

static void enqueue_launches(const struct trial *trial)
{
    for (unsigned i = 0; i < trial->launches; i++)
        CHECK(clEnqueueNDRangeKernel(queue, trial->kernel, 1, NULL, &trial->items,
                                     trial->local_size, 0, NULL, NULL));
}

static void replay_launches(const struct trial *trial)
{
    (void)trial;
    CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, recorded, 0, NULL, NULL));
}

static void read_items(const struct trial *trial)
{
    static cl_uint copy[MOST_ITEMS];
    CHECK(clEnqueueReadBuffer(queue, values, CL_TRUE, 0, trial->items * sizeof *copy, copy, 0, NULL,
                              NULL));
}

/* The process has no queue for a moment. */
static void enqueue_on_a_new_queue(const struct trial *trial)
{
    cl_int error;
    CHECK(clReleaseCommandQueue(queue));
    usleep(PAUSE_MICROSECONDS);
    idle_until = example_seconds();
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    CHECK(error);
    enqueue_launches(trial);
}

/* The host works for 50 µs before each launch, which does not count. */
static void launch_now_and_then(const struct trial *trial)
{
    struct trial one = *trial;
    one.launches = 1;
    for (unsigned i = 0; i < trial->launches; i++) {
        double start = example_seconds(), now = start;
        while (now < start + 50e-6)
            now = example_seconds();
        idle_until += now - start;
        enqueue_launches(&one);
        CHECK(clFinish(queue));
    }
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Microseconds per launch. */
static double measure(struct trial trial, void (*submit)(const struct trial *trial))
{
    static double times[MOST_ROUNDS];
    size_t rounds = 0;
    for (double end = example_seconds() + 0.1;
         rounds < MOST_ROUNDS && (rounds < 5 || example_seconds() < end); rounds++) {
        if (trial.pause)
            usleep(trial.pause);
        idle_until = example_seconds();
        submit(&trial);
        CHECK(clFinish(queue));
        times[rounds] = example_seconds() - idle_until;
    }
    qsort(times, rounds, sizeof *times, by_value);
    return times[rounds / 2] * 1e6 / trial.launches;
}

static double measure_replay(struct trial trial)
{
    cl_int error;
    recorded = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, &error);
    CHECK(error);
    for (unsigned i = 0; i < trial.launches; i++)
        CHECK(EXTENSION(clCommandNDRangeKernelKHR)(recorded, NULL, NULL, trial.kernel, 1, NULL,
                                                   &trial.items, trial.local_size, 0, NULL, NULL,
                                                   NULL));
    CHECK(EXTENSION(clFinalizeCommandBufferKHR)(recorded));
    double time = measure(trial, replay_launches);
    CHECK(EXTENSION(clReleaseCommandBufferKHR)(recorded));
    return time;
}

static void print_row(const char *name, struct trial trial)
{
    trial.launches = 1;
    double alone = measure(trial, enqueue_launches);
    trial.pause = PAUSE_MICROSECONDS;
    double after_pause = measure(trial, enqueue_launches);
    trial.pause = 0;
    trial.launches = alone < 10 ? CHAIN : alone < 1000 ? CHAIN / 50 : 2;
    double chained = measure(trial, enqueue_launches);
    printf("%-28s %10.2f %12.2f %10.2f %10.2f\n", name, alone, after_pause, chained,
           measure_replay(trial));
}

int main(void)
{
    cl_int error;
    device = example_device();
    CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform,
                          NULL));
    context = example_context(1, &device);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
    CHECK(error);
    values = clCreateBuffer(context, 0, MOST_ITEMS * sizeof(cl_uint), NULL, &error);
    CHECK(error);
    cl_kernel add = example_kernel(context, source, "add");
    cl_kernel churn = example_kernel(context, source, "churn");
    cl_kernel add_group = example_kernel(context, source, "add_group");
    CHECK(clSetKernelArg(add_group, 0, sizeof(cl_mem), (const void *)&values));
    CHECK(clSetKernelArg(add, 0, sizeof(cl_mem), (const void *)&values));
    CHECK(clSetKernelArg(churn, 0, sizeof(cl_mem), (const void *)&values));

    char name[64];
    printf("%-28s %10s %12s %10s %10s\n", "microseconds per launch", "alone", "after pause",
           "chained", "replayed");
    static const size_t sizes[] = {GROUP, 1 << 14, 1 << 16, 1 << 18, MOST_ITEMS};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        snprintf(name, sizeof name, "add, %zu items", sizes[i]);
        print_row(name, (struct trial){.kernel = add, .items = sizes[i]});
    }
    const size_t group = GROUP;
    print_row("add, 16 groups", (struct trial){add_group, 16 * group, .local_size = &group});
    for (cl_uint rounds = 1; rounds <= 100000; rounds *= 10) {
        size_t groups = rounds == 1 ? 1 : 64;
        CHECK(clSetKernelArg(churn, 1, sizeof rounds, &rounds));
        snprintf(name, sizeof name, "loop of %u, %zu groups", rounds, groups);
        print_row(name, (struct trial){churn, groups * GROUP, .local_size = &group});
    }
    CHECK(clSetKernelArg(churn, 1, sizeof(cl_uint), &(cl_uint){1}));
    printf("%-28s %10.2f\n", "loop of 1, now and then",
           measure((struct trial){churn, GROUP, &group, .launches = 20}, launch_now_and_then));
    struct trial reading = {.items = 1 << 16, .launches = 1};
    double alone = measure(reading, read_items);
    reading.pause = PAUSE_MICROSECONDS;
    printf("%-28s %10.2f %12.2f\n", "blocking read, 256 KiB", alone, measure(reading, read_items));
    printf("%-28s %10s %12.2f\n", "add, 64 items, new queue", "",
           measure((struct trial){add, GROUP, .launches = 1}, enqueue_on_a_new_queue));
    return 0;
}
