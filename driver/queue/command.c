/* The life of a command's base. */
#include "driver/queue/command.h"

#include <stdlib.h>

void *command_create(size_t size, cl_command_type type, command_releaser *release)
{
    struct command *command = malloc(size);
    if (!command)
        return NULL;
    /* Field by field: GCC clears a struct of this size with a string instruction, which is slow. */
    command->work = (struct work){0};
    command->type = type;
    atomic_init(&command->references, 1);
    command->release = release;
    command->name = NULL;
    command->prelude = NULL;
    command->sequel = NULL;
    command->span_count = command->step_count = 0;
    return command;
}

void command_release(struct command *command)
{
    if (!command || atomic_fetch_sub_explicit(&command->references, 1, memory_order_acq_rel) != 1)
        return;
    if (command->release)
        command->release(command);
    free(command);
}

bool command_reaches(const struct command *command, struct span span)
{
    for (size_t i = 0; i < command->span_count; i++)
        if (command->spans[i].start < span.end && span.start < command->spans[i].end)
            return true;
    for (size_t i = 0; i < command->step_count; i++)
        if (command_reaches(command->steps[i], span))
            return true;
    return false;
}
