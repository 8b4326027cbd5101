/* The parts of clGetDeviceInfo that have files of their own. */
#pragma once

#include "driver/object/device.h"
#include "icd/info.h"

/* device_programs.c: the languages, SPIR-V and built-in kernels. Any other name is unknown. */
cl_int device_program_info(struct info info);

/* partition.c: the four CL_DEVICE_PARTITION_* queries. */
cl_int partition_info(cl_device_id device, struct info info);

/* extensions.c: the device's and the platform's extensions, as names with versions, and as names
 * with spaces between them. */
cl_int extensions_info(struct info info);
cl_int extension_names_info(struct info info);
