/* The life of a queue, and the one path on which commands enter the graph. */
#include "driver/queue/queue.h"

#include "driver/object/context.h"
#include "driver/object/device.h"
#include "driver/queue/graph.h"
#include "driver/queue/timeline.h"

#include <stdlib.h>

static cl_command_queue all_queues; /* under the graph's lock */

cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties)
{
    cl_command_queue queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (struct _cl_command_queue){.context = context,
                                        .device = device,
                                        .team = device_team(device),
                                        .properties = properties};
    object_init(queue, properties & CL_QUEUE_ON_DEVICE ? OBJECT_DEVICE_QUEUE : OBJECT_QUEUE);
    queue->is_timeline_on = timeline_is_on();
    object_retain(context);
    device_retain(device);
    scheduler_hold();
    if (queue->team->is_confined)
        scheduler_confine(queue->team);

    graph_lock();
    queue->next = all_queues;
    if (all_queues)
        all_queues->previous = queue;
    all_queues = queue;
    graph_unlock();
    return queue;
}

void queue_make_default(cl_command_queue queue)
{
    graph_lock();
    for (cl_command_queue other = all_queues; other; other = other->next)
        if (other->context == queue->context && other->device == queue->device)
            other->is_default = other == queue;
    graph_unlock();
}

/* A queue stays in the list for a moment after its last release. */
static bool retain_if_alive(cl_command_queue queue)
{
    unsigned count = object_references(queue);
    while (count && !atomic_compare_exchange_weak(&queue->object.references, &count, count + 1))
        continue;
    return count;
}

cl_command_queue queue_find_default(cl_context context, cl_device_id device)
{
    graph_lock();
    cl_command_queue queue = all_queues;
    while (queue && !(queue->is_default && queue->context == context && queue->device == device &&
                      retain_if_alive(queue)))
        queue = queue->next;
    graph_unlock();
    return queue;
}

void queue_release(cl_command_queue queue)
{
    if (!object_release(queue))
        return;
    graph_lock();
    *(queue->previous ? &queue->previous->next : &all_queues) = queue->next;
    if (queue->next)
        queue->next->previous = queue->previous;
    graph_unlock();

    scheduler_let_go();
    device_release(queue->device);
    context_release(queue->context);
    free(queue);
}

cl_int queue_submit(cl_command_queue queue, struct command *command, bool is_blocking,
                    struct wait_list waits, cl_event *result)
{
    cl_event event =
        scheduler_start() ? event_create(queue, command, (size_t)waits.count + 1, result) : NULL;
    if (!event) {
        command_release(command);
        return CL_OUT_OF_HOST_MEMORY;
    }
    struct prelude *prelude = command->prelude;
    command->prelude = NULL;
    if (queue->is_timeline_on)
        timeline_follow(event, waits);
    if (result || is_blocking)
        object_retain(event);
    graph_add(event, waits, is_blocking);
    if (prelude)
        prelude->begin(prelude, event);

    cl_int error = CL_SUCCESS;
    if (is_blocking) {
        cl_int own = event_tell_status(event), earlier = queue_take_failure(queue);
        error = own ? own : earlier;
    }
    if (result && !error)
        *result = event;
    else if (result || is_blocking)
        event_release(event);
    return error;
}

void queue_end_prelude(cl_event event)
{
    timeline_renew(event);
    graph_end_prelude(event);
}

bool queues_are_idle(void)
{
    graph_lock();
    cl_command_queue busy = all_queues;
    while (busy && !busy->oldest)
        busy = busy->next;
    graph_unlock();
    return !busy;
}

/* A queue with a pending event is alive, since the event retains it. */
static cl_command_queue retain_next_busy(cl_command_queue after, cl_context context)
{
    graph_lock();
    cl_command_queue queue = after ? after->next : all_queues;
    while (queue && (queue->context != context || !queue->oldest))
        queue = queue->next;
    if (queue)
        object_retain(queue);
    graph_unlock();
    return queue;
}

void queue_visit_busy(cl_context context, queue_visitor *visit, void *argument)
{
    for (cl_command_queue queue = retain_next_busy(NULL, context), next; queue; queue = next) {
        visit(queue, argument);
        next = retain_next_busy(queue, context);
        queue_release(queue);
    }
}
