/* The device queries about programs that are not OpenCL C: SPIR-V, built-in kernels and C++. */
#pragma once

#include "icd/info.h"

#include <stdbool.h>

/* Returns false if `name` is none of them. Otherwise answers, with the result in `status`. */
bool device_program_info(cl_device_info name, struct info info, cl_int *status);
