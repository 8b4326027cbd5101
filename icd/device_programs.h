/* The device queries about programs that are not OpenCL C: SPIR-V, built-in kernels and C++. */
#pragma once

#include "icd/info.h"

/* Any other name is unknown. */
cl_int device_program_info(cl_device_info name, struct info info);
