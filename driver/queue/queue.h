/* A command queue: it orders the commands that are submitted to it. They need no flush. */
#pragma once

#include "driver/queue/event.h"

struct _cl_command_queue {
    struct object object;
    cl_context context;  /* retained */
    cl_device_id device; /* retained */
    struct team *team;   /* the device's */
    _Atomic cl_command_queue_properties properties;
    struct property_list property_list;
    bool is_timeline_on; /* see timeline.h */
    /* The status of the first failed command that the application has not learned of, or 0. */
    _Atomic cl_int failure;

    /* A queue on the device is of the kind OBJECT_DEVICE_QUEUE. It only counts bytes: those of the
     * commands that kernels have enqueued and that have not run. */
    cl_uint size;
    atomic_size_t used;

    /* Under the graph's lock. */
    bool is_default;         /* of its context and device */
    cl_event oldest, newest; /* of the events that have not ended */
    cl_event barrier;        /* the newest barrier among them */
    uint64_t last_serial;
    cl_command_queue previous, next; /* among all queues */
};

/* Returns NULL when out of memory. */
cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties);

void queue_make_default(cl_command_queue queue);

/* The default queue on a device, retained; or NULL. */
cl_command_queue queue_find_default(cl_context context, cl_device_id device);

void queue_release(cl_command_queue queue);

static inline bool queue_has(cl_command_queue queue, cl_command_queue_properties property)
{
    return atomic_load_explicit(&queue->properties, memory_order_relaxed) & property;
}

/* Takes over the caller's reference to `command`, whatever the result. Gives CL_OUT_OF_HOST_MEMORY,
 * or with `is_blocking` the error that the command ended in, or else the queue's failure. Only
 * success sets `*event`. */
cl_int queue_submit(cl_command_queue queue, struct command *command, bool is_blocking,
                    struct wait_list waits, cl_event *event);

/* The command, which was not submitted as blocking, has its work now. */
void queue_end_prelude(cl_event event);

/* Gives the queue's `failure`, once, to a blocking call that is about to return. */
static inline cl_int queue_take_failure(cl_command_queue queue)
{
    return atomic_load(&queue->failure) ? atomic_exchange(&queue->failure, CL_SUCCESS) : CL_SUCCESS;
}

/* Whether no queue of any context has a pending command. */
bool queues_are_idle(void);

/* Calls `visit`, under no lock, for each queue of the context that has pending commands. */
typedef void queue_visitor(cl_command_queue queue, void *argument);
void queue_visit_busy(cl_context context, queue_visitor *visit, void *argument);
