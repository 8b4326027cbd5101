/* The threads that call the application back, in the order that the calls fall due. A callback may
 * call the API, and so the dynamic loader, and may wait for a lock that the application holds while
 * it waits for a command: no thread that runs commands can afford either. */
#pragma once

#include <stdbool.h>

/* Each kind has a thread, so that a destructor that waits holds up no event's callback. */
enum callback_kind { EVENT_CALLBACK, DESTRUCTOR_CALLBACK, CALLBACK_KIND_COUNT };

/* The first member of what describes a call. */
struct callback {
    struct callback *next;
    void (*run)(struct callback *callback); /* may free it */
};

/* Starts the kind's thread unless it runs. Returns false if that fails. */
bool callback_thread_start(enum callback_kind kind);

void callback_post(enum callback_kind kind, struct callback *callback);
