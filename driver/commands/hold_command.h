/* A command that has no work, but keeps memory objects alive until it ends. */
#pragma once

#include "driver/queue/command.h"

/* Returns NULL when out of memory. */
struct command *hold_command_create(cl_command_type type, cl_uint count, const cl_mem *objects);
