/* The command of clEnqueueSVMFree. */
#pragma once

#include "driver/command.h"

typedef void free_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                           void *user_data);

/* The command hands a copy of the list to `callback` or, without one, frees the allocations itself.
 * Returns NULL when out of memory. */
struct command *free_command_create(cl_command_queue queue, cl_uint count, void *const pointers[],
                                    free_callback *callback, void *user_data);
