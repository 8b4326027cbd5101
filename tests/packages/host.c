/* A host for the packages' tests. It prints what the kernel `k` of a file writes to its one
 * argument.
 *
 *     host FILE.cl | FILE.spv | FILE.bin */
#include "examples/example.h"

#include <stdio.h>
#include <string.h>

static cl_program read_program(cl_context context, cl_device_id device, const char *path)
{
    static char contents[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(contents, 1, sizeof contents - 1, file) : 0;
    if (file)
        fclose(file);
    if (strstr(path, ".spv"))
        return clCreateProgramWithIL(context, contents, size, NULL);
    if (strstr(path, ".bin"))
        return clCreateProgramWithBinary(context, 1, &device, &size,
                                         &(const unsigned char *){(unsigned char *)contents}, NULL,
                                         NULL);
    return clCreateProgramWithSource(context, 1, &(const char *){contents}, NULL, NULL);
}

int main(int count, char **arguments)
{
    cl_device_id device = example_device();
    cl_context context = example_context(1, &device);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = read_program(context, device, arguments[count - 1]);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_int result = 0;
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
    printf("%d\n", result);
    return 0;
}
