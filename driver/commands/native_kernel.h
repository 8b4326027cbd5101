/* The command that calls a function of the application's. */
#pragma once

#include "driver/queue/command.h"

struct native_call {
    void (*function)(void *arguments);
    const void *arguments;
    size_t size;
    cl_uint buffer_count;
    const cl_mem *buffers;
    const void *const *places; /* within `arguments`, of each buffer's address */
};

/* Copies the arguments and retains the buffers. Returns NULL when out of memory. */
struct command *native_kernel_create(const struct native_call *call);
