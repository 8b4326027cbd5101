/* An event: one execution of a command, or a user event. Events are the nodes of the command graph
 * (graph.h), and exist whether or not the application asks for them. */
#pragma once

#include "base/trace.h"
#include "driver/object/callback.h"
#include "driver/object/object.h"
#include "driver/queue/command.h"
#include "scheduler/scheduler.h"

struct wait_list {
    cl_uint count;
    const cl_event *events;
};

/* Part of the event that waits, and linked into a list of the one that it waits for. */
struct edge {
    cl_event dependant;
    struct edge *next;
};

typedef void event_callback(cl_event event, cl_int status, void *user_data);

struct status_callback {
    struct callback callback;
    struct status_callback *next; /* in the event's list, until it is due */
    event_callback *call;
    void *user_data;
    cl_event event; /* retained once it is due */
    cl_int status;  /* that it waits for; once it is due, that it reports */
};

struct _cl_event {
    /* Constant. */
    struct object object;   /* the graph holds a reference until the event has ended */
    cl_context context;     /* retained by a user event, and through its queue by any other */
    cl_command_queue queue; /* retained; NULL for a user event */
    cl_command_type type;
    bool is_observed; /* the application has the handle, so every status must be shown */
    bool is_timed;
    bool has_prelude;
    bool has_spans; /* that may lie in an allocation: see graph_wait_for_users */

    /* The status only falls. Written by whoever moves the event on; the last time under the graph's
     * lock. */
    _Atomic cl_int status;
    /* Nanoseconds, for each status from CL_COMPLETE to CL_QUEUED. Written before that status is. */
    uint64_t times[CL_QUEUED + 1];
    uint64_t sequel_time; /* when the command's sequel began, or 0 */
    /* The command failed by itself, and the application has not seen the status yet. */
    atomic_bool has_untold_failure;
    atomic_bool has_callbacks; /* set before `status` is read, and read after that is written */

    /* Under the graph's lock. */
    size_t blockers;            /* the edges, prelude and place in its queue that it waits for */
    bool awaits_earlier;        /* it waits until all that came before it in its queue has ended */
    bool has_failed_dependency; /* something that it waited for has failed */
    uint64_t failed_through;    /* the queue's last serial when an earlier command of it failed */
    cl_event older, newer;      /* among its queue's pending events */
    struct edge *dependants;
    struct waiter *waiters;
    struct status_callback *callbacks;

    /* Used by the one thread that moves the event on, once nothing blocks it. */
    struct command *command;
    size_t next_step;
    cl_event next_ready;
    struct job job; /* its serial, which is the place in the queue, stays constant */

    /* Where the trace shows its end, if there is one. Written before the last status. */
    struct trace_point traced_end;

    struct edge edges[];
};

/* An event for `command` that is not yet in the graph. Returns NULL when out of memory. */
cl_event event_create(cl_command_queue queue, struct command *command, size_t edge_count,
                      bool is_observed);
cl_event event_create_user(cl_context context);

void event_release(cl_event event);

static inline cl_int event_status(cl_event event)
{
    return atomic_load(&event->status);
}

/* The status, for a caller that hands it to the application. */
static inline cl_int event_tell_status(cl_event event)
{
    cl_int status = event_status(event);
    if (status < 0)
        atomic_store(&event->has_untold_failure, false);
    return status;
}

/* Hands an untold failure to the queue, once the application can no longer ask the event. */
void event_leave_failure_to_queue(cl_event event);

static inline bool event_has_ended(cl_event event)
{
    return event_status(event) <= CL_COMPLETE;
}
