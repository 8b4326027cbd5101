/* The names of OpenCL's error codes. */
#pragma once

#include "weft/opencl.h"

const char *status_name(cl_int code);
