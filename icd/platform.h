/* The one platform. */
#pragma once

#include "driver/compiler/spirv_tools.h"
#include "driver/object/object.h"

struct _cl_platform_id {
    struct object object;
};

extern struct _cl_platform_id weft_platform;

#define OPENCL_VERSION CL_MAKE_VERSION(3, has_opencl_3_1(), 0)
#define OPENCL_VERSION_TEXT                                                                        \
    (has_opencl_3_1() ? "OpenCL 3.1 Weft " WEFT_VERSION : "OpenCL 3.0 Weft " WEFT_VERSION)
