/* A rule that the entry points for making and for building programs share. */
#pragma once

#include "driver/program/program.h"

/* Gives CL_INVALID_VALUE or CL_INVALID_DEVICE unless the list is empty or holds devices of
 * `context`. */
cl_int check_device_list(cl_context context, struct device_list list);
