/* How a command is recorded: its clEnqueue* entry point is called on a stand-in for the buffer's
 * queue. So it is checked and built by the same code as when it is enqueued. */
#pragma once

#include "driver/commands/command_buffer.h"

/* The parameters that all recording functions have. */
struct recording {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
};

cl_int check_command_buffer(cl_command_buffer_khr buffer);
cl_int check_recording(const struct recording *recording);

/* Takes over the entry, whatever the result. */
cl_int record(const struct recording *recording, struct recorded entry);

/* A queue that stores a command in `*command` in place of running it. It needs no release. */
struct _cl_command_queue stand_in_queue(cl_command_buffer_khr buffer, struct command **command);

enum {
    MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                     CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                     CL_MUTABLE_DISPATCH_EXEC_INFO_KHR,
};
