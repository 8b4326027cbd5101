/* Keeps one core free for urgent work. The device is cut into a sub-device of one compute unit and
 * one of all the others; short kernels on the first are answered while a long one fills the second.
 */
#include "examples/example.h"

#include <stdio.h>

static const char source[] = "kernel void churn(global uint *values, uint rounds) {\n"
                             "    uint value = get_global_id(0);\n"
                             "    for (uint i = 0; i < rounds; i++)\n"
                             "        value = (value ^ value >> 15) * 2654435761u + i;\n"
                             "    values[get_global_id(0)] = value;\n"
                             "}\n";

enum { ITEMS = 4096, LONG_ROUNDS = 100000, SHORT_ROUNDS = 10, REQUESTS = 100 };

struct lane {
    cl_command_queue queue;
    cl_mem values;
};

static struct lane open_lane(cl_context context, cl_device_id device)
{
    cl_int error;
    struct lane lane = {.queue = clCreateCommandQueueWithProperties(context, device, NULL, &error)};
    CHECK(error);
    lane.values = clCreateBuffer(context, 0, ITEMS * sizeof(cl_uint), NULL, &error);
    CHECK(error);
    return lane;
}

static void start(struct lane lane, cl_kernel kernel, cl_uint rounds)
{
    const size_t items = ITEMS;
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&lane.values));
    CHECK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    CHECK(clEnqueueNDRangeKernel(lane.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static int is_wrong(struct lane lane, cl_uint rounds)
{
    cl_uint found, expected = 0;
    CHECK(clEnqueueReadBuffer(lane.queue, lane.values, CL_TRUE, 0, sizeof found, &found, 0, NULL,
                              NULL));
    for (cl_uint i = 0; i < rounds; i++)
        expected = (expected ^ expected >> 15) * 2654435761U + i;
    return found != expected;
}

int main(void)
{
    cl_device_id device = example_device(), parts[2];
    cl_uint units;
    CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (units < 2) {
        fputs("This example needs two compute units; set WEFT_THREADS=2.\n", stderr);
        return 1;
    }
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, units - 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    CHECK(clCreateSubDevices(device, counts, 2, parts, NULL));
    cl_context context = example_context(2, parts);
    cl_kernel kernel = example_kernel(context, source, "churn");
    struct lane urgent = open_lane(context, parts[0]), bulk = open_lane(context, parts[1]);

    start(bulk, kernel, LONG_ROUNDS);
    double begin = example_seconds();
    int wrong = 0;
    for (int i = 0; i < REQUESTS; i++) {
        start(urgent, kernel, SHORT_ROUNDS);
        wrong += is_wrong(urgent, SHORT_ROUNDS);
    }
    printf("%d short kernels on 1 compute unit: done after %.1f ms\n", REQUESTS,
           (example_seconds() - begin) * 1e3);
    wrong += is_wrong(bulk, LONG_ROUNDS);
    printf("1 long kernel on the other %u: done after %.1f ms\n", units - 1,
           (example_seconds() - begin) * 1e3);
    return wrong != 0;
}
