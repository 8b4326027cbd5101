/* A command buffer keeps commands, to submit them again and again as the steps of one command.
 * They run in the order of recording, which satisfies any sync points. */
#pragma once

#include "base/buffer.h"
#include "base/os/lock.h"
#include "driver/queue/queue.h"

/* All that an update can change of a recorded launch. */
struct launch_state {
    cl_kernel kernel; /* a clone with the launch's arguments; it and their memory are retained */
    size_t offset[3], global_size[3];
    size_t local_size[3];
    bool has_local_size;
    struct command *command; /* NULL while an argument is unset */
};

/* A recorded launch. It lives as long as its buffer. */
struct _cl_mutable_command_khr {
    struct object object;
    cl_command_buffer_khr buffer;
    cl_kernel kernel; /* the application's; retained */
    cl_uint dimensions;
    cl_mutable_dispatch_fields_khr fields; /* that may change */
    struct property_list properties;
    struct launch_state state;   /* written under the buffer's mutex */
    struct launch_state pending; /* of an update that may still fail; without a kernel if none */
};

struct recorded {
    struct command *command;       /* of a copy, a fill or a barrier */
    cl_mutable_command_khr launch; /* otherwise */
};

struct _cl_command_buffer_khr {
    struct object object;
    cl_command_queue queue; /* retained */
    cl_command_buffer_flags_khr flags;
    cl_mutable_dispatch_asserts_khr asserts;
    struct property_list properties;

    struct mutex mutex;
    /* Written under `mutex`. */
    _Atomic cl_command_buffer_state_khr state;
    atomic_uint count; /* an entry's sync point is its place, from 1 */
    /* Under `mutex`. */
    struct buffer entries;   /* of struct recorded */
    size_t incomplete_count; /* launches without a command */
    /* Made by the first enqueue since a change. Runs that are under way keep theirs. */
    struct command *sequence;
};

/* Returns NULL when out of memory. */
cl_command_buffer_khr command_buffer_create(cl_command_queue queue);
void command_buffer_release(cl_command_buffer_khr buffer);

/* Takes over the entry, whatever the result. Gives CL_OUT_OF_HOST_MEMORY, or CL_INVALID_OPERATION
 * once the buffer is finalized. */
cl_int command_buffer_append(cl_command_buffer_khr buffer, struct recorded entry,
                             cl_sync_point_khr *sync_point);

/* Returns false if the buffer has been finalized before. */
bool command_buffer_finalize(cl_command_buffer_khr buffer);

/* A reference to the command that runs an executable buffer, or NULL when out of memory. */
struct command *command_buffer_sequence(cl_command_buffer_khr buffer);

/* Makes a launch's pending state, if it has one, its state. */
void command_buffer_commit(cl_mutable_command_khr launch);

/* Takes over a clone with its final arguments, and retains their memory. NULL gives false. */
bool launch_state_adopt(struct launch_state *state, cl_kernel kernel);
void launch_state_clear(struct launch_state *state);
