/* One lock guards the whole graph. It is held for a few pointer moves, and never during a call into
 * the scheduler or the application. Nothing here recurses, however long a chain is. */
#include "driver/queue/graph.h"

#include "base/os/clock.h"
#include "base/os/lock.h"
#include "driver/object/context.h"
#include "driver/queue/queue.h"
#include "scheduler/workspace.h"

#include <stdlib.h>

_Static_assert(WORK_OUT_OF_MEMORY == CL_OUT_OF_HOST_MEMORY, "a job's failure is an event's status");

static struct mutex mutex;
HOLD_THROUGH_FORK(&mutex, )

void graph_lock(void)
{
    mutex_lock_spinning(&mutex);
}

void graph_unlock(void)
{
    mutex_unlock(&mutex);
}

static void run_status_callback(struct callback *callback)
{
    struct status_callback *due = (struct status_callback *)callback;
    due->call(due->event, due->status, due->user_data);
    event_release(due->event);
    free(due);
}

/* Under the lock, so that each event's callbacks are posted in the order of its statuses. */
static void post_due_callbacks(cl_event event)
{
    cl_int status = event_status(event);
    for (struct status_callback *callback;
         (callback = event->callbacks) && callback->status >= status;) {
        event->callbacks = callback->next;
        if (status < 0)
            callback->status = event_tell_status(event);
        object_retain(event);
        callback_post(EVENT_CALLBACK, &callback->callback);
    }
}

bool graph_add_callback(cl_event event, cl_int status, event_callback *call, void *user_data)
{
    struct status_callback *callback =
        callback_thread_start(EVENT_CALLBACK) ? malloc(sizeof *callback) : NULL;
    if (!callback)
        return false;
    /* The callback may run, and release the application's reference, before this call is over. */
    object_retain(event);
    graph_lock();
    struct status_callback **link = &event->callbacks;
    while (*link && (*link)->status > status)
        link = &(*link)->next;
    *callback = (struct status_callback){
        {.run = run_status_callback}, *link, call, user_data, event, status};
    *link = callback;
    atomic_store(&event->has_callbacks, true);
    post_due_callbacks(event);
    graph_unlock();
    event_release(event);
    return true;
}

static void stamp_time(cl_event event, cl_int status)
{
    if (event->is_timed)
        event->times[status] = clock_nanoseconds();
}

/* Shows the application a status that is not the last. */
static void show_status(cl_event event, cl_int status)
{
    if (!event->is_observed)
        return;
    stamp_time(event, status);
    atomic_store(&event->status, status);
    if (atomic_load(&event->has_callbacks)) {
        graph_lock();
        post_due_callbacks(event);
        graph_unlock();
    }
}

static void unblock(cl_event event, cl_event *ready)
{
    if (--event->blockers > 0)
        return;
    event->next_ready = *ready;
    *ready = event;
}

/* A failure also fails the events that wait behind it in its queue, but only those that were queued
 * by then: the queue stays usable. Each event hands the last such serial on to the next. */
static void leave_queue(cl_event event, bool has_failed, cl_event *ready)
{
    cl_command_queue queue = event->queue;
    cl_event next = event->newer;
    *(event->older ? &event->older->newer : &queue->oldest) = next;
    *(next ? &next->older : &queue->newest) = event->older;
    if (queue->barrier == event)
        queue->barrier = NULL;
    if (!next)
        return;
    bool is_passing_on = event->awaits_earlier && event->job.serial <= event->failed_through;
    uint64_t through = has_failed && !is_passing_on ? queue->last_serial : event->failed_through;
    if (through > next->failed_through)
        next->failed_through = through;
    if (!event->older && next->awaits_earlier) {
        next->has_failed_dependency |= next->job.serial <= next->failed_through;
        unblock(next, ready);
    }
}

/* Gives the event its last status, and unlocks. Events that nothing blocks now go on `ready`. */
static void end_and_unlock(cl_event event, cl_int status, cl_event *ready)
{
    atomic_store_explicit(&event->status, status, memory_order_release);
    post_due_callbacks(event);
    /* The release below would do this too, but a clFinish need not wait for that. */
    if (status < 0 && (!event->is_observed || object_references(event) == 1))
        event_leave_failure_to_queue(event);
    for (struct edge *edge = event->dependants; edge; edge = edge->next) {
        edge->dependant->has_failed_dependency |= status < 0;
        unblock(edge->dependant, ready);
    }
    if (event->queue)
        leave_queue(event, status < 0, ready);
    struct waiter *waiter = event->waiters;
    graph_unlock();

    /* The reference goes before the waiters go on, so that they see the reference counts that they
     * expect. */
    event_release(event);
    while (waiter) {
        struct waiter *next = waiter->next;
        waiter_release(waiter);
        waiter = next;
    }
}

static void end_command(cl_event event, cl_int status, cl_event *ready)
{
    stamp_time(event, CL_COMPLETE);
    struct command *command = event->command;
    if (event->has_spans) {
        graph_lock();
        event->command = NULL;
        graph_unlock();
    }
    command_release(command);
    if (status < 0 && !event->has_failed_dependency)
        atomic_store(&event->has_untold_failure, true);
    graph_lock();
    end_and_unlock(event, status, ready);
}

static cl_event event_of(struct job *job)
{
    return (cl_event)((char *)job - offsetof(struct _cl_event, job));
}

static void job_started(struct job *job)
{
    show_status(event_of(job), CL_RUNNING);
}

static struct job *job_done(struct job *job, int status);

/* Gives an unblocked event to the scheduler's side, or returns NULL if there is nothing to run. */
static struct job *job_for(cl_event event)
{
    const struct command *command = event->command;
    if (command->step_count > 0)
        command = command->steps[event->next_step++];
    if (event->has_failed_dependency || command->work.count == 0)
        return NULL;
    event->job.work = &command->work;
    event->job.started = event->is_observed ? job_started : NULL;
    event->job.done = job_done;
    return &event->job;
}

/* Moves the ready events on, and those that become ready by that. Returns one job for the caller to
 * run or submit, and submits any others. */
static struct job *advance(cl_event ready)
{
    struct job *kept = NULL;
    while (ready) {
        cl_event event = ready;
        ready = event->next_ready;
        if (!event->has_failed_dependency)
            show_status(event, CL_SUBMITTED);
        struct job *job = job_for(event);
        if (job && kept) {
            scheduler_submit(job);
        } else if (job) {
            kept = job;
        } else if (event->has_failed_dependency) {
            end_command(event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, &ready);
        } else {
            stamp_time(event, CL_RUNNING);
            end_command(event, CL_COMPLETE, &ready);
        }
    }
    return kept;
}

static void report_no_workspace(cl_event event)
{
    const struct work *work = event->job.work;
    context_report(
        event->context, CL_OUT_OF_HOST_MEMORY,
        "a command did not run to its end: a thread could not map its %zu bytes of local "
        "and %zu bytes of private memory",
        work->local_bytes, work->arena_bytes);
}

struct job *graph_end_job(struct job *job, cl_int status)
{
    cl_event ready = NULL;
    end_command(event_of(job), status, &ready);
    return advance(ready);
}

static struct job *job_done(struct job *job, int status)
{
    cl_event event = event_of(job);
    if (status == 0 && event->next_step < event->command->step_count) {
        job->work = &event->command->steps[event->next_step++]->work;
        job->started = NULL;
        return job;
    }
    if (status == WORK_OUT_OF_MEMORY)
        report_no_workspace(event);
    struct sequel *sequel = event->command->sequel;
    if (!sequel)
        return graph_end_job(job, status);
    if (event->is_timed)
        event->sequel_time = clock_nanoseconds();
    return sequel->begin(sequel, job, status);
}

static void depend_on(cl_event event, cl_event earlier)
{
    if (event_has_ended(earlier)) {
        event->has_failed_dependency |= event_status(earlier) < 0;
        return;
    }
    struct edge *edge = &event->edges[event->blockers++];
    *edge = (struct edge){event, earlier->dependants};
    earlier->dependants = edge;
}

static void join_queue(cl_event event, bool has_wait_list)
{
    cl_command_queue queue = event->queue;
    bool is_barrier = event->type == CL_COMMAND_BARRIER;
    event->awaits_earlier = !queue_has(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
                            ((is_barrier || event->type == CL_COMMAND_MARKER) && !has_wait_list);
    if (event->awaits_earlier)
        event->blockers += queue->newest != NULL;
    else if (queue->barrier)
        depend_on(event, queue->barrier);
    if (is_barrier)
        queue->barrier = event;
    event->job.serial = ++queue->last_serial;
    event->older = queue->newest;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = event;
    queue->newest = event;
}

/* The waiter may run what the event is sure to wait for: its own command, and with `and_earlier`
 * those before it in its queue. */
static void attach_waiter(cl_event event, struct waiter *waiter, bool and_earlier)
{
    waiter_init(waiter, event->queue, and_earlier ? 0 : event->job.serial, event->job.serial);
    waiter->next = event->waiters;
    event->waiters = waiter;
}

static void (*_Atomic hastener)(cl_command_queue queue);

void graph_before_waits(void (*hasten)(cl_command_queue queue))
{
    hastener = hasten;
}

static void hasten_preludes(cl_command_queue queue)
{
    if (hastener)
        hastener(queue);
}

static void unlock_and_wait(cl_event event, bool and_earlier)
{
    struct waiter waiter;
    attach_waiter(event, &waiter, and_earlier);
    graph_unlock();
    scheduler_wait(&waiter, NULL);
}

void graph_add(cl_event event, struct wait_list waits, bool is_blocking)
{
    struct waiter waiter;
    if (is_blocking)
        hasten_preludes(event->queue);
    graph_lock();
    for (cl_uint i = 0; i < waits.count; i++)
        depend_on(event, waits.events[i]);
    join_queue(event, waits.count > 0);
    event->blockers += event->has_prelude;
    if (is_blocking)
        attach_waiter(event, &waiter, event->awaits_earlier);
    bool is_ready = event->blockers == 0;
    graph_unlock();

    struct job *job = is_ready ? advance(event) : NULL;
    if (is_blocking)
        scheduler_wait(&waiter, job);
    else if (job)
        scheduler_submit_or_run(job);
}

void graph_end_prelude(cl_event event)
{
    cl_event ready = NULL;
    graph_lock();
    unblock(event, &ready);
    graph_unlock();
    struct job *job = advance(ready);
    if (job)
        scheduler_submit(job);
}

void graph_wait(cl_event event)
{
    if (event_has_ended(event))
        return;
    hasten_preludes(event->queue);
    graph_lock();
    if (event_has_ended(event))
        graph_unlock();
    else
        unlock_and_wait(event, event->awaits_earlier);
}

void graph_finish(cl_command_queue queue)
{
    hasten_preludes(queue);
    graph_lock();
    uint64_t last = queue->last_serial;
    while (queue->oldest && queue->oldest->job.serial <= last) {
        cl_event event = queue->newest;
        while (event->job.serial > last)
            event = event->older;
        bool is_last = event->awaits_earlier;
        unlock_and_wait(event, true);
        if (is_last)
            return;
        graph_lock();
    }
    graph_unlock();
}

void graph_wait_for_users(cl_command_queue queue, struct span span)
{
    hasten_preludes(queue);
    graph_lock();
    for (cl_event event = queue->newest; event;) {
        if (!event->has_spans || !event->command || !command_reaches(event->command, span)) {
            event = event->older;
            continue;
        }
        uint64_t serial = event->job.serial;
        unlock_and_wait(event, event->awaits_earlier);
        graph_lock();
        for (event = queue->newest; event && event->job.serial > serial;)
            event = event->older;
    }
    graph_unlock();
}

bool graph_set_user_status(cl_event event, cl_int status)
{
    graph_lock();
    if (event_has_ended(event)) {
        graph_unlock();
        return false;
    }
    cl_event ready = NULL;
    object_retain(event);
    end_and_unlock(event, status, &ready);
    struct job *job = advance(ready);
    if (job)
        scheduler_submit(job);
    return true;
}
