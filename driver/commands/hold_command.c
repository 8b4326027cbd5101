/* The references of maps, unmaps and migrations. */
#include "driver/commands/hold_command.h"

#include "driver/memory/memory.h"

struct hold {
    struct command command;
    cl_uint count;
    cl_mem objects[]; /* retained */
};

static void release_hold(struct command *command)
{
    struct hold *hold = (struct hold *)command;
    for (cl_uint i = 0; i < hold->count; i++)
        memory_release(hold->objects[i]);
}

struct command *hold_command_create(cl_command_type type, cl_uint count, const cl_mem *objects)
{
    struct hold *hold = command_create(sizeof *hold + count * sizeof(cl_mem), type, release_hold);
    if (!hold)
        return NULL;
    hold->count = count;
    for (cl_uint i = 0; i < count; i++) {
        memory_retain(objects[i]);
        hold->objects[i] = objects[i];
    }
    return &hold->command;
}
