/* The thread that calls the application's event callbacks, in the order that they fall due. They
 * may call the API, and so the dynamic loader, and may take long: no worker can afford either. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

typedef void event_callback(cl_event event, cl_int status, void *user_data);

struct callback {
    struct callback *next;
    event_callback *call;
    void *user_data;
    cl_event event;
    cl_int status; /* that it waits for; once it is due, that it reports */
};

/* Starts the thread unless it runs. Returns false if that fails. */
bool callback_thread_start(void);

/* Takes over a callback that was allocated with malloc, and a reference to its event. */
void callback_post(struct callback *callback);
