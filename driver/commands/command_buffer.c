/* The list of recorded commands, and the snapshots of it that run. */
#include "driver/commands/command_buffer.h"

#include "driver/memory/memory.h"
#include "driver/program/kernel.h"

#include <stdlib.h>

bool launch_state_adopt(struct launch_state *state, cl_kernel kernel)
{
    state->kernel = kernel;
    for (uint32_t i = 0; kernel && i < kernel->function->parameter_count; i++)
        if (kernel->arguments[i].memory)
            object_retain(kernel->arguments[i].memory);
    return kernel;
}

void launch_state_clear(struct launch_state *state)
{
    command_release(state->command);
    if (state->kernel) {
        for (uint32_t i = 0; i < state->kernel->function->parameter_count; i++)
            memory_release(state->kernel->arguments[i].memory);
        kernel_release(state->kernel);
    }
    *state = (struct launch_state){0};
}

static void release_entry(struct recorded entry)
{
    command_release(entry.command);
    if (entry.launch) {
        launch_state_clear(&entry.launch->state);
        kernel_release(entry.launch->kernel);
        object_release(entry.launch);
        free(entry.launch);
    }
}

cl_command_buffer_khr command_buffer_create(cl_command_queue queue)
{
    cl_command_buffer_khr buffer = malloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer = (struct _cl_command_buffer_khr){.queue = queue,
                                              .state = CL_COMMAND_BUFFER_STATE_RECORDING_KHR};
    object_init(buffer, OBJECT_COMMAND_BUFFER);
    object_retain(queue);
    return buffer;
}

void command_buffer_release(cl_command_buffer_khr buffer)
{
    if (!object_release(buffer))
        return;
    command_release(buffer->sequence);
    for (size_t i = 0; i < buffer->count; i++)
        release_entry(((struct recorded *)buffer->entries.data)[i]);
    queue_release(buffer->queue);
    buffer_finish(&buffer->entries);
    free(buffer);
}

cl_int command_buffer_append(cl_command_buffer_khr buffer, struct recorded entry,
                             cl_sync_point_khr *sync_point)
{
    mutex_lock(&buffer->mutex);
    cl_int error = CL_INVALID_OPERATION;
    if (buffer->state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR) {
        buffer->entries.failed = false; /* an earlier failure lost only its own entry */
        buffer_append(&buffer->entries, &entry, sizeof entry);
        error = buffer->entries.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    }
    if (!error) {
        buffer->incomplete_count += entry.launch && !entry.launch->state.command;
        buffer->count++;
        if (sync_point)
            *sync_point = buffer->count;
    }
    mutex_unlock(&buffer->mutex);
    if (error)
        release_entry(entry);
    return error;
}

static void settle_state(cl_command_buffer_khr buffer)
{
    buffer->state = buffer->incomplete_count ? CL_COMMAND_BUFFER_STATE_FINALIZED_KHR
                                             : CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
}

bool command_buffer_finalize(cl_command_buffer_khr buffer)
{
    HOLD(&buffer->mutex);
    bool was_recording = buffer->state == CL_COMMAND_BUFFER_STATE_RECORDING_KHR;
    settle_state(buffer);
    return was_recording;
}

struct sequence {
    struct command command;
    struct command *steps[];
};

static void release_steps(struct command *sequence)
{
    for (size_t i = 0; i < sequence->step_count; i++)
        command_release(sequence->steps[i]);
}

static struct command *create_sequence(cl_command_buffer_khr buffer)
{
    struct sequence *sequence =
        command_create(sizeof *sequence + buffer->count * sizeof(struct command *),
                       CL_COMMAND_COMMAND_BUFFER_KHR, release_steps);
    if (!sequence)
        return NULL;
    sequence->command.steps = sequence->steps;
    for (size_t i = 0; i < buffer->count; i++) {
        struct recorded entry = ((struct recorded *)buffer->entries.data)[i];
        struct command *step = entry.launch ? entry.launch->state.command : entry.command;
        if (step && step->work.count > 0) {
            command_retain(step);
            sequence->steps[sequence->command.step_count++] = step;
        }
    }
    return &sequence->command;
}

struct command *command_buffer_sequence(cl_command_buffer_khr buffer)
{
    HOLD(&buffer->mutex);
    if (!buffer->sequence)
        buffer->sequence = create_sequence(buffer);
    struct command *sequence = buffer->sequence;
    if (sequence)
        command_retain(sequence);
    return sequence;
}

void command_buffer_commit(cl_mutable_command_khr launch)
{
    if (!launch->pending.kernel)
        return;
    cl_command_buffer_khr buffer = launch->buffer;
    mutex_lock(&buffer->mutex);
    struct launch_state old = launch->state;
    struct command *stale = buffer->sequence;
    launch->state = launch->pending;
    launch->pending = (struct launch_state){0};
    buffer->sequence = NULL;
    buffer->incomplete_count -= !old.command && launch->state.command;
    settle_state(buffer);
    mutex_unlock(&buffer->mutex);
    command_release(stale);
    launch_state_clear(&old);
}
