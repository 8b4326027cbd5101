/* A program as people write them for GPUs: it looks for nothing else, and never asks how its launch
 * went. It counts the odd numbers below 1024 with the kernel `count_odd` of the file in its
 * argument. docs/guide/gpu-ci.md takes it into CI. */
#include "examples/example.h"

#include <stdio.h>

enum { ITEMS = 1024, GROUP_ITEMS = 256 };

int main(int count, char **words)
{
    static char source[1 << 16];
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;
    if (!file) {
        fputs("usage: gpu_count KERNEL_FILE\n", stderr);
        return 2;
    }
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS) {
        fputs("no GPU found\n", stderr);
        return 1;
    }
    cl_int values[ITEMS], total = 0;
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_kernel kernel = example_kernel(context, source, "count_odd");
    cl_mem buffers[] = {clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL),
                        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof total, &total, NULL)};
    for (cl_uint i = 0; i < 2; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP_ITEMS},
                                 0, NULL, NULL));
    clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL);
    return printf("%d odd numbers\n", total) < 0;
}
