/* Program-scope variables: one block for each binary and device, which all variants share. */
#pragma once

#include "driver/program/binary.h"

/* The first call for a device runs the initializers, on this thread. A failure is reported to
 * `context`. */
cl_int variables_block(cl_context context, struct binary *binary, cl_device_id device,
                       void **block);

struct variable {
    char *data; /* NULL if there is none of that name */
    size_t size;
};

/* Finds a variable in that block. */
cl_int variables_find(cl_context context, struct binary *binary, cl_device_id device,
                      const char *name, struct variable *variable);
