/* Making and freeing events. */
#include "driver/queue/event.h"

#include "base/os/clock.h"
#include "driver/object/context.h"
#include "driver/queue/queue.h"

#include <stdlib.h>
#include <string.h>

cl_event event_create(cl_command_queue queue, struct command *command, size_t edge_count,
                      bool is_observed)
{
    cl_event event = malloc(sizeof *event + edge_count * sizeof *event->edges);
    if (!event)
        return NULL;
    /* The edges need no zeros, but the size must vary: GCC clears a constant one with a string
     * instruction, and the whole allocation with calloc. Both are slow. */
    memset(event, 0, sizeof *event + edge_count);
    event->context = queue->context;
    event->queue = queue;
    event->type = command->type;
    event->is_observed = is_observed;
    event->is_timed = is_observed && queue_has(queue, CL_QUEUE_PROFILING_ENABLE);
    event->has_spans =
        queue->context->has_allocated && (command->span_count || command->step_count);
    event->has_prelude = command->prelude;
    atomic_init(&event->status, CL_QUEUED);
    event->command = command;
    event->job.team = queue->team;
    event->job.stream = queue;
    object_init(event, OBJECT_EVENT);
    object_retain(queue);
    if (event->is_timed)
        event->times[CL_QUEUED] = clock_nanoseconds();
    return event;
}

cl_event event_create_user(cl_context context)
{
    cl_event event = malloc(sizeof *event);
    if (!event)
        return NULL;
    *event = (struct _cl_event){
        .context = context, .type = CL_COMMAND_USER, .is_observed = true, .status = CL_SUBMITTED};
    object_init(event, OBJECT_EVENT);
    object_retain(context);
    return event;
}

void event_leave_failure_to_queue(cl_event event)
{
    if (!atomic_load_explicit(&event->has_untold_failure, memory_order_relaxed))
        return;
    cl_int none = CL_SUCCESS;
    atomic_compare_exchange_strong(&event->queue->failure, &none, event_tell_status(event));
}

void event_release(cl_event event)
{
    if (!object_release(event))
        return;
    event_leave_failure_to_queue(event);
    /* Only a user event that was never set still has callbacks. */
    while (event->callbacks) {
        struct status_callback *callback = event->callbacks;
        event->callbacks = callback->next;
        free(callback);
    }
    if (event->queue)
        queue_release(event->queue);
    else
        context_release(event->context);
    free(event);
}
