/* A command queue: it orders the commands that are submitted to it. */
#pragma once

#include "driver/command.h"
#include "driver/event.h"
#include "driver/object.h"

struct _cl_command_queue {
    struct object object;
    cl_context context;  /* retained */
    cl_device_id device; /* retained */
};

void queue_retain(cl_command_queue queue);
void queue_release(cl_command_queue queue);

/* Takes over the caller's reference to `command`, whatever the result. */
cl_int queue_submit(cl_command_queue queue, struct command *command, bool is_blocking,
                    struct wait_list waits, cl_event *event);

/* Blocks until all that was submitted before has ended. */
void queue_finish(cl_command_queue queue);

/* The same for every queue of the context, as clMemBlockingFreeINTEL needs. */
void queue_finish_all(cl_context context);
