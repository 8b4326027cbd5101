#include "driver/commands/variable_command.h"

#include <string.h>

struct variable_copy {
    struct command command;
    struct binary *binary;
    void *target;
    const void *source;
    size_t size;
    struct span host;
};

static int run_copy(const struct work *work, uint64_t first, uint64_t end,
                    const struct workspace *workspace)
{
    (void)first, (void)end, (void)workspace;
    const struct variable_copy *copy = (const struct variable_copy *)work;
    memmove(copy->target, copy->source, copy->size);
    return CL_SUCCESS;
}

static void release_copy(struct command *command)
{
    binary_release(((struct variable_copy *)command)->binary);
}

struct command *variable_command_create(cl_command_type type, struct binary *binary, void *target,
                                        const void *source, size_t size)
{
    enum { BYTES_PER_NANOSECOND = 8 };
    struct variable_copy *copy = command_create(sizeof *copy, type, release_copy);
    if (!copy)
        return NULL;
    binary_retain(binary);
    copy->binary = binary;
    copy->target = target;
    copy->source = source;
    copy->size = size;
    uintptr_t host = (uintptr_t)(type == CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL ? target : source);
    copy->host = (struct span){host, host + size};
    copy->command.spans = &copy->host;
    copy->command.span_count = 1;
    copy->command.work = (struct work){.run = run_copy,
                                       .count = 1,
                                       .nanoseconds = size / BYTES_PER_NANOSECOND,
                                       .is_predictable = true};
    return &copy->command;
}
