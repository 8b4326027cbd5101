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
cl_int build_copy(BUILDER_PARAMETERS, struct box target, struct box source, struct extent extent);

/* A read or a write by the host, as `type` says. */
cl_int enqueue_exchange(cl_command_queue queue, cl_command_type type, struct box device,
                        struct box host, struct extent extent, cl_bool blocking, ORDER_PARAMETERS);

/* Defines clEnqueueRead`name` and clEnqueueWrite`name`, which pass their parameters to `exchange`.
 * The last arguments are the types of those between the queue and the host's pointer. */
#define DEFINE_EXCHANGES(name, TYPE, exchange, ...)                                                \
    DEFINE_EXCHANGE(Read##name, READ_##TYPE, exchange, __VA_ARGS__, void *)                        \
    DEFINE_EXCHANGE(Write##name, WRITE_##TYPE, exchange, __VA_ARGS__, const void *)
#define DEFINE_EXCHANGE(name, TYPE, exchange, ...)                                                 \
    cl_int clEnqueue##name(cl_command_queue queue, PARAMETERS(__VA_ARGS__), ORDER_PARAMETERS)      \
    {                                                                                              \
        return exchange(queue, CL_COMMAND_##TYPE, ARGUMENTS(__VA_ARGS__), ORDER);                  \
    }

/* Notes `pointer` as mapped, and returns it. */
void *enqueue_map(cl_command_queue queue, cl_mem memory, void *pointer, size_t size,
                  cl_bool blocking, cl_map_flags flags, ORDER_PARAMETERS, cl_int *error);
