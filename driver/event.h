/* An event: one execution of a command, or a user event. */
#pragma once

#include "driver/object.h"

struct wait_list {
    cl_uint count;
    const cl_event *events;
};

struct _cl_event {
    struct object object;
    cl_context context;
    cl_command_queue queue; /* NULL for a user event */
    cl_command_type type;
    _Atomic cl_int status;
};

void event_retain(cl_event event);
void event_release(cl_event event);

/* Blocks until the event has ended, and returns CL_COMPLETE or its error. */
cl_int event_wait(cl_event event);
