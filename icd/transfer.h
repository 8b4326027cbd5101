/* The last steps of the commands on memory, once their operands are known to be good. */
#pragma once

#include "driver/commands/transfer.h"
#include "driver/memory/memory.h"
#include "icd/enqueue.h"

static inline struct box buffer_box(cl_mem buffer, size_t offset)
{
    return (struct box){.owner = buffer, .start = buffer->data + offset};
}

/* Gives CL_MEM_COPY_OVERLAP if the boxes share a byte of one object or of the host's memory. */
cl_int build_copy(cl_command_queue queue, struct command **command, cl_command_type type,
                  struct box target, struct box source, struct extent extent);

/* A read or a write by the host, as `type` says. */
cl_int enqueue_exchange(cl_command_queue queue, cl_command_type type, struct box device,
                        struct box host, struct extent extent, cl_bool blocking,
                        struct order order);

/* Notes `pointer` as mapped, and returns it. */
void *enqueue_map(cl_command_queue queue, cl_mem memory, void *pointer, size_t size,
                  cl_bool blocking, cl_map_flags flags, struct order order, cl_int *error);
