/* Commands that keep memory alive, or free it. A kernel's command holds its buffer arguments, but
 * does not know of the memory that the kernel reaches by address. */
#pragma once

#include "driver/queue/command.h"

/* A map or an unmap: it holds the object, and its release begins or ends the mapping (mapping.h).
 * A marker has no mapping, and only holds. Returns NULL when out of memory. */
struct command *mapping_command_create(cl_command_type type, cl_mem memory, uint64_t mapping);

typedef void free_callback(cl_command_queue queue, cl_uint count, void *pointers[],
                           void *user_data);

/* The command of clEnqueueSVMFree. It hands a copy of the list to `callback` or, without one, frees
 * the allocations itself. Returns NULL when out of memory. */
struct command *free_command_create(cl_command_queue queue, cl_uint count, void *const pointers[],
                                    free_callback *callback, void *user_data);

/* Frees the allocation that starts at `pointer`, once the pending commands that are known to use it
 * have ended. Gives CL_INVALID_VALUE if there is none, or CL_OUT_OF_HOST_MEMORY. */
cl_int free_after_users(cl_context context, void *pointer);

/* Keeps a reference to `memory` until the commands that are pending in any queue of its context
 * have ended, and does not block. */
void hold_for_pending_commands(cl_mem memory);
