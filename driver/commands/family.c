/* The graph of a family's members. A kernel's event is its member's address, so members are reused
 * but not freed until the family ends, and a stale event is harmless. Nothing here recurses. */
#include "driver/commands/family.h"

#include "base/os/clock.h"
#include "driver/commands/nd_range.h"
#include "driver/object/context.h"
#include "driver/object/limits.h"
#include "driver/queue/graph.h"
#include "driver/queue/queue.h"

#include <stdlib.h>
#include <string.h>

struct dependant {
    struct member *member;
    struct dependant *next;
};

/* Under the family's lock, but for `job` and `started`, which are the scheduler's while it runs. */
struct member {
    struct job job;
    struct family *family;
    struct member *parent; /* NULL for the root and for user events */
    struct member *next;   /* among the held, the ready or the spare ones */
    struct member *older;  /* among all that were allocated */

    struct command *launch; /* until its work is over; NULL for the root, markers and user events */
    cl_command_queue queue; /* in which it takes `queue_bytes` until then */
    size_t queue_bytes;

    size_t blockers;     /* its parent's work, and the events that it waits for */
    size_t open;         /* its own work and its children that have not ended; 0 once it has */
    cl_int failure;      /* of that work, of a child or of something that it waited for */
    uint64_t references; /* that kernels hold */
    struct member *held; /* the children that wait for its work */
    struct dependant *dependants;

    uint64_t started, finished, ended; /* nanoseconds, if it has an event */
    void *durations;                   /* where a kernel wants them, or NULL */
};

/* The origin's queues follow, in the same allocation. */
struct family {
    struct command command; /* whose one step is `launch` */
    struct command *launch;
    struct sequel sequel;
    struct origin origin;
    struct job *host_job;

    struct mutex lock; /* guards all below */
    struct member root;
    struct member *newest, *spare;
    struct member *ready; /* these start when a member's work is next over */
    size_t running;       /* the members that the scheduler has */
    size_t event_count;   /* the members with references */
};

const struct origin *family_origin(const struct member *member)
{
    return &member->family->origin;
}

static struct member *new_member(struct family *family, struct member *parent)
{
    struct member *spare = family->spare, *older = spare ? spare->older : family->newest;
    struct member *member = spare ? spare : malloc(sizeof *member);
    if (!member)
        return NULL;
    if (spare)
        family->spare = spare->next;
    else
        family->newest = member;
    *member = (struct member){.family = family, .parent = parent, .older = older, .open = 1};
    return member;
}

static void reuse_if_over(struct member *member)
{
    if (member->open || member->references || member == &member->family->root)
        return;
    member->next = member->family->spare;
    member->family->spare = member;
}

static void fail(struct member *member, cl_int failure)
{
    if (!member->failure)
        member->failure = failure;
}

static void unblock(struct member *member, cl_int failure)
{
    if (failure)
        fail(member, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    if (--member->blockers)
        return;
    member->next = member->family->ready;
    member->family->ready = member;
}

static void write_durations(const struct member *member)
{
    const uint64_t durations[] = {member->finished - member->started,
                                  member->ended - member->started};
    if (member->durations)
        memcpy(member->durations, durations, sizeof durations);
}

static void free_dependants(struct dependant *list)
{
    for (struct dependant *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

/* Ends one of the things that a member is open for, and then each ancestor that this ends. */
static void close_one(struct member *member)
{
    for (struct member *parent; member && !--member->open; member = parent) {
        parent = member->parent;
        member->ended = member->started ? clock_nanoseconds() : 0;
        write_durations(member);
        for (struct dependant *edge = member->dependants; edge; edge = edge->next)
            unblock(edge->member, member->failure);
        free_dependants(member->dependants);
        member->dependants = NULL;
        if (parent)
            fail(parent, member->failure);
        reuse_if_over(member);
    }
}

/* A child's launch holds no memory object, so its release calls nobody. */
static void drop_work(struct member *member)
{
    command_release(member->launch);
    if (member->queue)
        atomic_fetch_sub(&member->queue->used, member->queue_bytes);
    member->launch = NULL;
    member->queue = NULL;
}

static void end_work(struct member *member, cl_int status)
{
    fail(member, status);
    drop_work(member);
    member->finished = member->started ? clock_nanoseconds() : 0;
    for (struct member *child; (child = member->held);) {
        member->held = child->next;
        unblock(child, status);
    }
    close_one(member);
}

/* Returns those of the ready members that have work to run. The others end. */
static struct member *take_runnable(struct family *family)
{
    struct member *runnable = NULL;
    for (struct member *member; (member = family->ready);) {
        family->ready = member->next;
        if (member->failure || !member->launch || !member->launch->work.count) {
            end_work(member, CL_SUCCESS);
            continue;
        }
        member->next = runnable;
        runnable = member;
        family->running++;
    }
    return runnable;
}

/* Members that are still open when nothing runs would wait for ever. */
static struct job *end_family(struct family *family)
{
    if (family->root.open) {
        context_report(family->origin.kernel->program->context, CL_OUT_OF_RESOURCES,
                       "what kernel '%s' enqueued waits for an event that no kernel is left to set",
                       family->command.name);
        fail(&family->root, CL_OUT_OF_RESOURCES);
    }
    return graph_end_job(family->host_job, family->root.failure);
}

static void note_start(struct job *job)
{
    ((struct member *)job)->started = clock_nanoseconds();
}

static struct job *work_done(struct job *job, int status)
{
    struct member *member = (struct member *)job;
    struct family *family = member->family;
    mutex_lock_spinning(&family->lock);
    family->running--;
    end_work(member, status);
    struct member *runnable = take_runnable(family);
    for (member = runnable; member; member = member->next)
        member->job = (struct job){
            .work = &member->launch->work,
            .team = family->host_job->team,
            .stream = family->host_job->stream,
            .serial = family->host_job->serial,
            .started = member->references || member->durations ? note_start : NULL,
            .done = work_done,
        };
    bool is_over = !family->running;
    mutex_unlock(&family->lock);
    if (is_over)
        return end_family(family);
    for (; runnable && runnable->next; runnable = member) {
        member = runnable->next;
        scheduler_submit(&runnable->job);
    }
    return runnable ? &runnable->job : NULL;
}

static struct job *root_done(struct sequel *sequel, struct job *job, int status)
{
    struct family *family = (struct family *)((char *)sequel - offsetof(struct family, sequel));
    family->host_job = job;
    return work_done(&family->root.job, status);
}

static void release_family(struct command *command)
{
    struct family *family = (struct family *)command;
    for (struct member *member; (member = family->newest); free(member)) {
        family->newest = member->older;
        drop_work(member);
        free_dependants(member->dependants);
    }
    command_release(family->launch);
    for (size_t i = 0; i < family->origin.queue_count; i++)
        if (family->origin.queues[i])
            queue_release(family->origin.queues[i]);
    kernel_release(family->origin.kernel);
}

static void hold_queues(struct origin *origin, const struct function *function)
{
    origin->queues[origin->queue_count++] =
        queue_find_default(origin->kernel->program->context, origin->device);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].handle != QUEUE_HANDLE)
            continue;
        cl_command_queue *queue = &origin->queues[origin->queue_count++];
        memcpy((void *)queue, origin->kernel->block + function->parameters[i].offset,
               sizeof(cl_command_queue));
        object_retain(*queue);
    }
}

void family_create(struct command **command, cl_kernel kernel, struct function *function,
                   cl_device_id device)
{
    struct command *launch = *command;
    struct family *family =
        command_create(sizeof *family + (function->parameter_count + 1) * sizeof(cl_command_queue),
                       launch->type, release_family);
    *command = (struct command *)family;
    if (!family) {
        command_release(launch);
        return;
    }
    object_retain(kernel);
    *family = (struct family){
        .command = family->command,
        .launch = launch,
        .sequel = {root_done},
        .origin = {kernel, function->binary, device, (cl_command_queue *)(family + 1), 0},
        .root = {.family = family, .open = 1},
        .running = 1,
    };
    family->command.name = launch->name;
    family->command.steps = &family->launch;
    family->command.step_count = 1;
    family->command.sequel = &family->sequel;
    hold_queues(&family->origin, function);
    nd_range_set_member(launch, &family->root);
}

static void *address_of(uint64_t number)
{
    return (void *)number; // NOLINT(performance-no-int-to-ptr): a request carries only numbers
}

/* NULL if the event is not valid. */
static struct member *member_of(const struct family *family, uint64_t event)
{
    struct member *member = event == WEFT_NO_HANDLE ? NULL : address_of(event);
    return member && member->family == family && member->references ? member : NULL;
}

static uint64_t give_event(struct member *member)
{
    member->references = 1;
    member->family->event_count++;
    return (uintptr_t)member;
}

/* Makes an edge for each event of the wait list, which names that event's member for now. */
static cl_int make_edges(const struct family *family, const struct weft_enqueue *request,
                         struct dependant **edges)
{
    for (size_t i = 0; i < request->wait_count; i++) {
        struct member *earlier = member_of(family, request->wait_list[i]);
        struct dependant *edge = earlier ? malloc(sizeof *edge) : NULL;
        if (!edge)
            return earlier ? CL_OUT_OF_RESOURCES : CL_INVALID_EVENT_WAIT_LIST;
        *edge = (struct dependant){earlier, *edges};
        *edges = edge;
    }
    return CL_SUCCESS;
}

static void wait_for(struct member *child, struct dependant *edges)
{
    for (struct dependant *edge; (edge = edges);) {
        struct member *earlier = edge->member;
        edges = edge->next;
        child->blockers++;
        if (earlier->open) {
            *edge = (struct dependant){child, earlier->dependants};
            earlier->dependants = edge;
        } else {
            unblock(child, earlier->failure);
            free(edge);
        }
    }
}

static cl_int add_child(struct member *parent, const struct weft_enqueue *request,
                        struct member **child)
{
    struct family *family = parent->family;
    if (request->event && family->event_count == LIMIT_DEVICE_EVENTS)
        return CLK_EVENT_ALLOCATION_FAILURE;
    struct dependant *edges = NULL;
    cl_int status = make_edges(family, request, &edges);
    *child = status == CL_SUCCESS ? new_member(family, parent) : NULL;
    if (!*child) {
        free_dependants(edges);
        return status == CL_SUCCESS ? CL_OUT_OF_RESOURCES : status;
    }
    parent->open++;
    (*child)->blockers = 1;
    (*child)->next = parent->held;
    parent->held = *child;
    wait_for(*child, edges);
    if (request->event)
        *request->event = give_event(*child);
    return CL_SUCCESS;
}

cl_int family_add_child(struct member *parent, const struct weft_enqueue *request,
                        struct command *launch, cl_command_queue queue, size_t bytes)
{
    struct member *child = NULL;
    cl_int status = CLK_DEVICE_QUEUE_FULL;
    HOLD_SPINNING(&parent->family->lock);
    if (atomic_fetch_add(&queue->used, bytes) + bytes <= queue->size)
        status = add_child(parent, request, &child);
    if (child) {
        child->launch = launch;
        child->queue = queue;
        child->queue_bytes = bytes;
        if (launch && launch->work.count)
            nd_range_set_member(launch, child);
    } else {
        drop_work(&(struct member){.launch = launch, .queue = queue, .queue_bytes = bytes});
    }
    return status;
}

uint64_t family_create_event(struct member *member)
{
    struct family *family = member->family;
    HOLD_SPINNING(&family->lock);
    member = family->event_count < LIMIT_DEVICE_EVENTS ? new_member(family, NULL) : NULL;
    return member ? give_event(member) : WEFT_NO_HANDLE;
}

static void use_event(struct member *member, enum weft_service service, uint64_t operand)
{
    if (service == WEFT_SERVICE_RETAIN_EVENT) {
        member->references++;
    } else if (service == WEFT_SERVICE_RELEASE_EVENT) {
        member->family->event_count -= !--member->references;
        reuse_if_over(member);
    } else if (service == WEFT_SERVICE_SET_EVENT && !member->parent && member->open) {
        fail(member, (cl_int)operand < 0 ? (cl_int)operand : CL_SUCCESS);
        close_one(member);
    } else if (service == WEFT_SERVICE_PROFILE_EVENT) {
        member->durations = address_of(operand);
        if (!member->open)
            write_durations(member);
    }
}

bool family_use_event(struct member *member, enum weft_service service, uint64_t event,
                      uint64_t operand)
{
    struct family *family = member->family;
    HOLD_SPINNING(&family->lock);
    member = member_of(family, event);
    if (member)
        use_event(member, service, operand);
    return member;
}
