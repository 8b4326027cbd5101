/* The device queries whose answer is the same number on every machine. */
#pragma once

#include "icd/info.h"

#include <stdbool.h>

/* Returns false, and leaves `status` alone, if `name` is not one of them. */
bool device_constant_info(cl_device_info name, struct info info, cl_int *status);
