/* The names of OpenCL's constants, for messages and traces. */
#pragma once

#include "weft/opencl.h"

/* Error codes are negative and command types positive, so one function knows both. */
const char *constant_name(cl_int constant);
