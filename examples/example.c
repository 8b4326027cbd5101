/* The set-up that every example needs. */
#include "examples/example.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void example_check(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with OpenCL error %d\n", what, status);
    exit(EXIT_FAILURE);
}

cl_device_id example_device(void)
{
    enum { MOST_PLATFORMS = 16 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        char name[256];
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Weft") == 0) {
            cl_device_id device;
            CHECK(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
            return device;
        }
    }
    fputs("Weft is not among the OpenCL platforms. Run this through scripts/run.\n", stderr);
    exit(EXIT_FAILURE);
}

static void explain(const char *message, const void *details, size_t size, void *user_data)
{
    (void)details, (void)size, (void)user_data;
    fprintf(stderr, "%s\n", message);
}

cl_context example_context(cl_uint count, const cl_device_id *devices)
{
    cl_int error;
    cl_context context = clCreateContext(NULL, count, devices, explain, NULL, &error);
    example_check(error, "clCreateContext");
    return context;
}

cl_kernel example_kernel(cl_context context, const char *source, const char *name)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    example_check(error, "clCreateProgramWithSource");
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, name, &error);
    example_check(error, "clCreateKernel");
    CHECK(clReleaseProgram(program));
    return kernel;
}

double example_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
