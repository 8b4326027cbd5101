/* The threads load the code too, so a launch runs without any further call. But a host may wait for
 * it in a library's constructor or destructor, and so hold the system loader's lock. So a host gets
 * the code itself if it sees the threads stuck, as it enqueues or as it waits. */
#include "driver/commands/deferral.h"

#include "base/os/lock.h"
#include "base/os/thread.h"
#include "driver/code/loader.h"
#include "driver/compiler/compiler_client.h"
#include "driver/object/context.h"
#include "driver/program/kernel.h"
#include "driver/queue/graph.h"
#include "driver/queue/queue.h"
#include "topology/topology.h"

#include <stdlib.h>
#include <string.h>

/* The list is searched whole, so an enqueue that makes it longer than this waits. */
enum { MOST_LAUNCHES = 256 };

struct deferral {
    /* Constant from the prelude's beginning. */
    struct prelude prelude;
    struct command *command;
    code_receiver *receive;
    struct function *function;
    struct variant_key key;
    cl_event event;
    thread_handle enqueuer;

    /* Under `mutex`. A function's launches take turns, since the first may make code for all. */
    struct deferral *next;
    enum { BEHIND, READY, TAKEN, DONE } state;
    enum machine_code_source source;
    unsigned takers; /* the last one frees it */

    struct argument arguments[]; /* then the constants */
};

static struct mutex mutex;
static struct condition progress;
/* Written under `mutex`. */
static struct deferral *oldest;
static atomic_uint launch_count;
static unsigned thread_count, starting_count; /* the latter have not been through the loader yet */

static struct deferral *first_of(const struct function *function)
{
    struct deferral *deferral = oldest;
    while (deferral && deferral->function != function)
        deferral = deferral->next;
    return deferral;
}

bool deferral_has(const struct function *function)
{
    mutex_lock(&mutex);
    bool has_one = first_of(function);
    mutex_unlock(&mutex);
    return has_one;
}

static struct deferral **link_to(const struct deferral *deferral)
{
    struct deferral **link = &oldest;
    while (*link != deferral)
        link = &(*link)->next;
    return link;
}

/* A failure may have taken the compiler's whole time limit, so those behind do not repeat it. */
static void take_out(struct deferral *deferral, bool has_failed)
{
    for (struct deferral *later = deferral->next; has_failed && later; later = later->next)
        if (later->function == deferral->function)
            later->source = FROM_CACHE_ONLY;
    deferral->state = DONE;
    *link_to(deferral) = deferral->next;
    struct deferral *follower = first_of(deferral->function);
    if (follower && follower->state == BEHIND)
        follower->state = READY;
    launch_count--;
    condition_broadcast(&progress);
}

/* Lets go of `mutex` meanwhile. A taker that is stuck may outlast the launch, and so has references
 * of its own. */
static void get_code(struct deferral *deferral)
{
    cl_context context = deferral->event->context;
    struct binary *binary = deferral->function->binary;
    object_retain(context);
    binary_retain(binary);
    deferral->state = TAKEN;
    deferral->takers++;
    enum machine_code_source source = deferral->source;
    mutex_unlock(&mutex);

    struct variant *variant = variant_for(context, deferral->function, deferral->key, source);
    struct tuned_launch tuned = {0};
    if (variant)
        tuned = tuning_choose(&variant->tuning, deferral->arguments);
    binary_release(binary);
    context_release(context);

    mutex_lock(&mutex);
    if (deferral->state != DONE) {
        take_out(deferral, !variant);
        mutex_unlock(&mutex);
        deferral->receive(deferral->command, variant ? &tuned : NULL);
        queue_end_prelude(deferral->event);
        mutex_lock(&mutex);
    }
    if (!--deferral->takers)
        free(deferral);
}

static void get_all_code(void)
{
    for (struct deferral *deferral = oldest; deferral;)
        if (deferral->state == READY) {
            get_code(deferral);
            deferral = oldest;
        } else {
            deferral = deferral->next;
        }
}

static void *serve(void *unused)
{
    topology_unpin(thread_self());
    loader_pass();
    mutex_lock(&mutex);
    starting_count--;
    condition_broadcast(&progress);
    get_all_code();
    thread_count--;
    mutex_unlock(&mutex);
    return unused;
}

static void await_progress(void)
{
    condition_wait(&progress, &mutex, clock_nanoseconds() + LOADER_PATIENCE);
}

/* Returns once the launches of this thread, and those in `queue`, have their code. */
static void await_code(cl_command_queue queue)
{
    if (!launch_count)
        return;
    mutex_lock(&mutex);
    for (struct deferral *deferral = oldest; deferral;) {
        if (deferral->enqueuer != thread_self() && deferral->event->queue != queue) {
            deferral = deferral->next;
            continue;
        }
        if (loader_is_stuck())
            get_code(deferral);
        else
            await_progress();
        deferral = oldest;
    }
    mutex_unlock(&mutex);
}

static void forget_in_child(void)
{
    mutex = (struct mutex){0};
    progress = (struct condition){0};
    oldest = NULL;
    launch_count = thread_count = starting_count = 0;
}

static void set_up(void)
{
    graph_before_waits(await_code);
    watch_for_fork(NULL, NULL, forget_in_child);
}

static void begin(struct prelude *prelude, cl_event event)
{
    static struct once once;
    run_once(&once, set_up);
    struct deferral *deferral = (struct deferral *)prelude;
    deferral->event = event;
    deferral->enqueuer = thread_self();
    unsigned cpus = topology_placement()->thread_count;

    mutex_lock(&mutex);
    deferral->state = first_of(deferral->function) ? BEHIND : READY;
    *link_to(NULL) = deferral;
    bool is_full = ++launch_count > MOST_LAUNCHES;
    if (deferral->state == READY && thread_count < cpus && thread_count < MOST_COMPILERS &&
        thread_start("weft-compile", serve, NULL)) {
        thread_count++;
        starting_count++;
    }
    if (!thread_count)
        get_all_code();
    while (starting_count && !loader_is_stuck())
        await_progress();
    mutex_unlock(&mutex);
    if (is_full || loader_is_stuck())
        await_code(NULL);
}

struct prelude *deferral_create(struct command *command, code_receiver *receive,
                                struct function *function, struct variant_key key)
{
    size_t argument_bytes = function->parameter_count * sizeof(struct argument);
    size_t constant_bytes = function->constant_count * sizeof *key.constants;
    struct deferral *deferral = malloc(sizeof *deferral + argument_bytes + constant_bytes);
    if (!deferral)
        return NULL;
    *deferral = (struct deferral){{begin},  command,    receive,
                                  function, .key = key, .source = FROM_CACHE_OR_COMPILER};
    deferral->key.arguments = memcpy(deferral->arguments, key.arguments, argument_bytes);
    if (key.constants)
        deferral->key.constants =
            memcpy(deferral->arguments + function->parameter_count, key.constants, constant_bytes);
    return &deferral->prelude;
}
