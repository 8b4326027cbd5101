/* A test of the whole driver: it compiles a kernel, runs it and checks the result. */
#pragma once

#include "cli/library.h"

/* The driver's reasons go to stdout. */
bool self_test_passes(const cl_icd_dispatch *api, cl_device_id device);
