/* What clGetDeviceInfo says of sub-devices. */
#pragma once

#include "icd/info.h"

/* Answers CL_DEVICE_PARENT_DEVICE, CL_DEVICE_REFERENCE_COUNT and the four CL_DEVICE_PARTITION_*
 * queries. Any other name is unknown. */
cl_int partition_info(cl_device_id device, cl_device_info name, struct info info);
