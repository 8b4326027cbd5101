/* The driver that belongs with this command. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

struct library {
    const char *path;
    cl_platform_id platform;
    const cl_icd_dispatch *api;
};

/* Says on stderr why, if it fails. */
bool library_open(struct library *library);

/* The folder of the OpenCL loader that a portable package brings along, or NULL. */
const char *library_loader_folder(const struct library *library);
