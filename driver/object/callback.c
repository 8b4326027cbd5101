/* Lists of due callbacks, the threads that empty them, and the wait for those at exit. */
#include "driver/object/callback.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/thread.h"
#include "topology/topology.h"

#include <stdlib.h>

/* A callback may wait for something that an exiting host will never do. */
static const uint64_t exit_patience = UINT64_C(3) * NANOSECONDS_PER_SECOND;

struct lane {
    struct parking parking;
    /* Under `mutex`. */
    struct callback *first, *last;
    bool is_running;
    pthread_t thread;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct lane lanes[CALLBACK_KIND_COUNT];
/* Under `mutex`. */
static size_t unfinished_count; /* posted, and not yet returned */
static bool is_finalized;
static struct parking *exiting_thread; /* while one waits for the count to reach 0 */

static void *call_forever(void *argument)
{
    struct lane *lane = argument;
    topology_unpin(pthread_self());
    for (bool has_called = false;;) {
        pthread_mutex_lock(&mutex);
        if (has_called && --unfinished_count == 0 && exiting_thread)
            unpark(exiting_thread);
        struct callback *callback = is_finalized ? NULL : lane->first;
        if (callback)
            lane->first = callback->next;
        pthread_mutex_unlock(&mutex);
        has_called = callback;
        if (callback)
            callback->run(callback);
        else
            park(&lane->parking);
    }
    return NULL;
}

void callback_post(enum callback_kind kind, struct callback *callback)
{
    struct lane *lane = &lanes[kind];
    callback->next = NULL;
    pthread_mutex_lock(&mutex);
    *(lane->first ? &lane->last->next : &lane->first) = callback;
    lane->last = callback;
    unfinished_count++;
    pthread_mutex_unlock(&mutex);
    unpark(&lane->parking);
}

/* An exit handler, registered with the first callback. It thus runs before the destructors of the
 * static objects that the application had made by then. */
static void await_due_callbacks(void)
{
    static bool has_given_up;
    struct parking parking = PARKING_INITIALIZER;
    pthread_mutex_lock(&mutex);
    bool must_wait = unfinished_count > 0 && !has_given_up;
    for (size_t i = 0; i < CALLBACK_KIND_COUNT; i++)
        must_wait &= !lanes[i].is_running || !pthread_equal(lanes[i].thread, pthread_self());
    exiting_thread = &parking;
    pthread_mutex_unlock(&mutex);
    if (must_wait)
        has_given_up = !park_until(&parking, clock_nanoseconds() + exit_patience);
    pthread_mutex_lock(&mutex);
    exiting_thread = NULL;
    pthread_mutex_unlock(&mutex);
}

/* The application's own exit handlers may have made more callbacks due. After those, what a
 * callback uses may be gone. */
__attribute__((destructor)) static void stop_calling(void)
{
    await_due_callbacks();
    pthread_mutex_lock(&mutex);
    is_finalized = true;
    pthread_mutex_unlock(&mutex);
}

/* The child of a fork has no such threads, and the parent's callbacks are not its business. */
static void reset(void)
{
    mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    unfinished_count = 0;
    exiting_thread = NULL;
    for (size_t i = 0; i < CALLBACK_KIND_COUNT; i++)
        lanes[i] = (struct lane){.parking = PARKING_INITIALIZER};
}

static void set_up(void)
{
    for (size_t i = 0; i < CALLBACK_KIND_COUNT; i++)
        lanes[i].parking = (struct parking)PARKING_INITIALIZER;
    pthread_atfork(NULL, NULL, reset);
    atexit(await_due_callbacks);
}

bool callback_thread_start(enum callback_kind kind)
{
    static const char *const names[] = {"weft-callbacks", "weft-destroyer"};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    topology_placement();
    struct lane *lane = &lanes[kind];
    pthread_mutex_lock(&mutex);
    if (!lane->is_running)
        lane->is_running = thread_start(&lane->thread, names[kind], call_forever, lane);
    bool is_running = lane->is_running;
    pthread_mutex_unlock(&mutex);
    return is_running;
}
