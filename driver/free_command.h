/* Freeing memory that kernels reach by its address. Their commands do not know of it, so they
 * cannot keep it alive as they do their buffer arguments. */
#pragma once

#include "driver/command.h"

typedef void free_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                           void *user_data);

/* The command of clEnqueueSVMFree. It hands a copy of the list to `callback` or, without one, frees
 * the allocations itself. Returns NULL when out of memory. */
struct command *free_command_create(cl_command_queue queue, cl_uint count, void *const pointers[],
                                    free_callback *callback, void *user_data);

/* Blocks until the commands that are pending in any queue of the context have ended. */
void finish_pending_commands(cl_context context);

/* Keeps a reference to `memory` until then, and does not block. */
void hold_for_pending_commands(cl_mem memory);
