/* Commands that copy and fill. */
#pragma once

#include "driver/memory/box.h"
#include "driver/queue/command.h"

enum { LARGEST_PATTERN = 128 };

/* Gives a new object its first bytes, and returns when they are there. */
void box_initialize(struct box target, struct box source, struct extent extent);

/* Both return NULL when out of memory. The pattern's size is a power of two that divides a row. */
struct command *copy_command_create(cl_command_type type, struct box target, struct box source,
                                    struct extent extent);
struct command *fill_command_create(cl_command_type type, struct box target, struct extent extent,
                                    const void *pattern, size_t pattern_size);

/* For a copy to or from one of the binary's program-scope variables. */
struct binary;
void copy_hold_binary(struct command *copy, struct binary *binary);
