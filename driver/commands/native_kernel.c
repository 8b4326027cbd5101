/* A native kernel is work of one index. */
#include "driver/commands/native_kernel.h"

#include "driver/memory/taints.h"

#include <stdalign.h>
#include <string.h>

/* The arguments follow, in the same allocation. */
struct native_kernel {
    struct command command;
    void (*function)(void *arguments);
    char *arguments;
    cl_uint buffer_count;
    cl_mem buffers[];
};

static int run_native_kernel(RUN_PARAMETERS)
{
    const struct native_kernel *kernel = (const struct native_kernel *)work;
    kernel->function(kernel->arguments);
    return CL_SUCCESS;
}

static void release_native_kernel(struct command *command)
{
    struct native_kernel *kernel = (struct native_kernel *)command;
    for (cl_uint i = 0; i < kernel->buffer_count; i++)
        memory_release(kernel->buffers[i]);
}

struct command *native_kernel_create(const struct native_call *call)
{
    size_t head = sizeof(struct native_kernel) + call->buffer_count * sizeof(cl_mem);
    head += -head % alignof(max_align_t);
    struct native_kernel *kernel =
        call->size > SIZE_MAX - head
            ? NULL
            : command_create(head + call->size, CL_COMMAND_NATIVE_KERNEL, release_native_kernel);
    if (!kernel)
        return NULL;
    kernel->command.work =
        (struct work){.run = run_native_kernel, .count = 1, .float_mode = FLOAT_MODE_IEEE};
    kernel->function = call->function;
    kernel->buffer_count = 0;
    kernel->arguments = NULL;
    if (call->size == 0)
        return &kernel->command;
    kernel->arguments = memcpy((char *)kernel + head, call->arguments, call->size);
    for (cl_uint i = 0; i < call->buffer_count; i++) {
        cl_mem buffer = call->buffers[i];
        void *address = buffer ? buffer->data : NULL;
        ptrdiff_t offset = (const char *)call->places[i] - (const char *)call->arguments;
        memcpy(kernel->arguments + offset, (const void *)&address, sizeof address);
        if (buffer) {
            object_retain(buffer);
            taints_give_up(buffer);
            kernel->buffers[kernel->buffer_count++] = buffer;
        }
    }
    return &kernel->command;
}
