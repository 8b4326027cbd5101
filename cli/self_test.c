/* Runs one small kernel through the dispatch table. A failed step leaves a NULL handle, which the
 * steps that need it refuse. */
#include "cli/self_test.h"

#include <stdio.h>

enum { ITEMS = 64 };

static void print_reason(const char *message, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    printf("  %s\n", message);
}

static cl_kernel build_kernel(const cl_icd_dispatch *api, cl_context context)
{
    const char *source = "kernel void root(global int *x)"
                         "{ int i = get_global_id(0); x[i] = rint(sqrt((float)(i * i))); }";
    cl_kernel kernel = NULL;
    cl_program program = api->clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (api->clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS)
        kernel = api->clCreateKernel(program, "root", NULL);
    api->clReleaseProgram(program);
    return kernel;
}

bool self_test_passes(const cl_icd_dispatch *api, cl_device_id device)
{
    cl_int results[ITEMS] = {0};
    cl_context context = api->clCreateContext(NULL, 1, &device, print_reason, NULL, NULL);
    cl_command_queue queue = api->clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = api->clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof results, NULL, NULL);
    cl_kernel kernel = build_kernel(api, context);
    bool passes = api->clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) == CL_SUCCESS &&
                  api->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0,
                                              NULL, NULL) == CL_SUCCESS &&
                  api->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0,
                                           NULL, NULL) == CL_SUCCESS;
    for (int i = 0; i < ITEMS; i++)
        passes = passes && results[i] == i;
    api->clReleaseKernel(kernel);
    api->clReleaseMemObject(buffer);
    api->clReleaseCommandQueue(queue);
    api->clReleaseContext(context);
    return passes;
}
