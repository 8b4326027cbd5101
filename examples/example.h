/* What the examples share: finding Weft, building a kernel, and stopping at the first error. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#define CHECK(call) example_check(call, #call)

/* Exits with a message unless `status` is CL_SUCCESS. */
void example_check(cl_int status, const char *what);

/* Exits if no platform is Weft. */
cl_device_id example_device(void);

/* Errors are explained on stderr. */
cl_context example_context(cl_uint count, const cl_device_id *devices);

cl_kernel example_kernel(cl_context context, const char *source, const char *name);

double example_seconds(void);
