/* Lists of due callbacks, the threads that empty them, and the wait for those at exit. */
#include "driver/object/callback.h"

#include "base/os/clock.h"
#include "base/os/system.h"
#include "base/os/thread.h"
#include "base/parking.h"
#include "topology/topology.h"

/* A callback may wait for something that an exiting host will never do. */
static const uint64_t exit_patience = UINT64_C(3) * NANOSECONDS_PER_SECOND;

struct due_list {
    struct parking parking;
    /* Under `mutex`. */
    struct callback *first, *last;
    thread_handle thread;
};

static struct mutex mutex;
static struct due_list lists[CALLBACK_KIND_COUNT];
/* Under `mutex`. */
static size_t unfinished_count; /* posted, and not yet returned */
static bool is_finalized;
static struct parking *exiting_thread; /* while one waits for the count to reach 0 */

static void *call_forever(void *argument)
{
    struct due_list *list = argument;
    topology_unpin(thread_self());
    for (bool has_called = false;;) {
        mutex_lock(&mutex);
        if (has_called && --unfinished_count == 0 && exiting_thread)
            unpark(exiting_thread);
        struct callback *callback = is_finalized ? NULL : list->first;
        if (callback)
            list->first = callback->next;
        mutex_unlock(&mutex);
        has_called = callback;
        if (callback)
            callback->run(callback);
        else
            park(&list->parking, NEVER);
    }
    return NULL;
}

void callback_post(enum callback_kind kind, struct callback *callback)
{
    struct due_list *list = &lists[kind];
    callback->next = NULL;
    mutex_lock(&mutex);
    *(list->first ? &list->last->next : &list->first) = callback;
    list->last = callback;
    unfinished_count++;
    mutex_unlock(&mutex);
    unpark(&list->parking);
}

/* An exit handler, registered with the first callback. It thus runs before the destructors of the
 * static objects that the application had made by then. */
static void await_due_callbacks(void)
{
    static bool has_given_up;
    struct parking parking = {0};
    mutex_lock(&mutex);
    bool must_wait = unfinished_count > 0 && !has_given_up;
    for (size_t i = 0; i < CALLBACK_KIND_COUNT; i++)
        must_wait &= lists[i].thread != thread_self();
    exiting_thread = &parking;
    mutex_unlock(&mutex);
    if (must_wait)
        has_given_up = !park(&parking, clock_nanoseconds() + exit_patience);
    mutex_lock(&mutex);
    exiting_thread = NULL;
    mutex_unlock(&mutex);
}

/* The application's own exit handlers may have made more callbacks due. After those, what a
 * callback uses may be gone. */
__attribute__((destructor)) static void stop_calling(void)
{
    await_due_callbacks();
    HOLD(&mutex);
    is_finalized = true;
}

/* The child of a fork has no such threads, and the parent's callbacks are not its business. */
static void reset(void)
{
    mutex = (struct mutex){0};
    unfinished_count = 0;
    exiting_thread = NULL;
    for (size_t i = 0; i < CALLBACK_KIND_COUNT; i++)
        lists[i] = (struct due_list){0};
}

static void set_up(void)
{
    watch_for_fork(NULL, NULL, reset);
    system_at_exit(await_due_callbacks);
}

bool callback_thread_start(enum callback_kind kind)
{
    static const char *const names[] = {"weft-callbacks", "weft-destroyer"};
    static struct once once;
    run_once(&once, set_up);
    topology_placement();
    struct due_list *list = &lists[kind];
    HOLD(&mutex);
    if (!list->thread)
        list->thread = thread_start(names[kind], call_forever, list);
    return list->thread;
}
