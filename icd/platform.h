/* The one platform. */
#pragma once

#include "driver/object.h"

struct _cl_platform_id {
    struct object object;
};

extern struct _cl_platform_id weft_platform;
extern const cl_icd_dispatch dispatch_table;

/* NULL stands for this platform. */
cl_int check_platform(cl_platform_id platform);
