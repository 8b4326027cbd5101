/* What clGetDeviceInfo says of sub-devices. */
#pragma once

#include "icd/info.h"

/* Answers the four CL_DEVICE_PARTITION_* queries. */
cl_int partition_info(cl_device_id device, cl_device_info name, struct info info);
