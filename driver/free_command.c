/* Frees memory in the order of queues. */
#include "driver/free_command.h"

#include "driver/allocation.h"
#include "driver/hold_command.h"
#include "driver/memory.h"
#include "driver/queue.h"

struct free_command {
    struct command command;
    cl_command_queue queue; /* which the command's event keeps alive */
    free_callback *callback;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static int run_free(const struct work *work, uint64_t first, uint64_t end,
                    const struct workspace *workspace)
{
    (void)first, (void)end, (void)workspace;
    struct free_command *command = (struct free_command *)work;
    if (command->callback)
        command->callback(command->queue, command->count, command->pointers, command->user_data);
    else
        for (cl_uint i = 0; i < command->count; i++)
            allocation_free(command->queue->context, command->pointers[i]);
    return CL_SUCCESS;
}

struct command *free_command_create(cl_command_queue queue, cl_uint count, void *const pointers[],
                                    free_callback *callback, void *user_data)
{
    struct free_command *command =
        command_create(sizeof *command + count * sizeof(void *), CL_COMMAND_SVM_FREE, NULL);
    if (!command)
        return NULL;
    command->command.work = (struct work){.run = run_free, .count = 1};
    command->queue = queue;
    command->callback = callback;
    command->user_data = user_data;
    command->count = count;
    for (cl_uint i = 0; i < count; i++)
        command->pointers[i] = pointers[i];
    return &command->command;
}

static void finish(cl_command_queue queue, void *unused)
{
    (void)unused;
    queue_finish(queue);
}

void finish_pending_commands(cl_context context)
{
    queue_visit_busy(context, finish, NULL);
}

/* A marker ends after all that came before it. Without memory for one, a leak is the lesser harm.
 */
static void submit_hold(cl_command_queue queue, void *memory)
{
    struct command *marker = hold_command_create(CL_COMMAND_MARKER, 1, &(cl_mem){memory});
    if (marker)
        queue_submit(queue, marker, false, (struct wait_list){0}, NULL);
    else
        memory_retain(memory);
}

void hold_for_pending_commands(cl_mem memory)
{
    queue_visit_busy(memory->context, submit_hold, memory);
}
