/* The one platform. */
#pragma once

#include "driver/object/object.h"

struct _cl_platform_id {
    struct object object;
};

extern struct _cl_platform_id weft_platform;
extern const cl_icd_dispatch dispatch_table;

/* Gives CL_DEVICE_NOT_FOUND unless `type` takes in the CPU device. */
cl_int check_device_type(cl_device_type type);

#define OPENCL_VERSION CL_MAKE_VERSION(3, 0, 0)
#define OPENCL_VERSION_TEXT "OpenCL 3.0 Weft " WEFT_VERSION
