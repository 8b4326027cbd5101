/* The command that copies to or from a program-scope variable. */
#pragma once

#include "driver/program/binary.h"
#include "driver/queue/command.h"

/* It holds `binary`, whose variable it is. Returns NULL when out of memory. */
struct command *variable_command_create(cl_command_type type, struct binary *binary, void *target,
                                        const void *source, size_t size);
