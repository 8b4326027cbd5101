/* Builds the kernel `reverse` from standard input with the options in its argument, runs it on the
 * numbers from 100 up, and prints the results. */
#include "examples/example.h"

#include <stdio.h>

enum { ITEMS = 32, GROUP = 16 };

int main(int count, char **words)
{
    static char text[4096];
    const char *source = text;
    if (count != 2 || !fread(text, 1, sizeof text - 1, stdin))
        return 2;
    cl_int status, values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = 100 + i;
    struct {
        cl_float gain;
        cl_int shift;
    } how = {2.5F, 1000};

    cl_device_id device = example_device();
    cl_context context = example_context(1, &device);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(clBuildProgram(program, 0, NULL, words[1], NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "reverse", &status);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof how, &how));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0,
                                 NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    fputs("results:", stdout);
    for (int i = 0; i < ITEMS; i++)
        printf(" %d", values[i]);
    return putchar('\n') == EOF || fflush(stdout) == EOF;
}
