/* A list of due callbacks, and the thread that empties it. */
#include "driver/callback.h"

#include "base/thread.h"
#include "driver/event.h"
#include "topology/topology.h"

#include <stdlib.h>

static struct due_list {
    pthread_mutex_t mutex;
    pthread_cond_t has_callbacks;
    /* Under `mutex`. */
    struct callback *first, **end;
    bool is_running;
    bool is_exiting;
} due = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .end = &due.first};

static struct callback *take_next(void)
{
    pthread_mutex_lock(&due.mutex);
    while (!due.first || due.is_exiting)
        pthread_cond_wait(&due.has_callbacks, &due.mutex);
    struct callback *callback = due.first;
    due.first = callback->next;
    if (!due.first)
        due.end = &due.first;
    pthread_mutex_unlock(&due.mutex);
    return callback;
}

static void *call_forever(void *unused)
{
    topology_unpin(pthread_self());
    for (;;) {
        struct callback *callback = take_next();
        callback->call(callback->event, callback->status, callback->user_data);
        event_release(callback->event);
        free(callback);
    }
    return unused;
}

void callback_post(struct callback *callback)
{
    callback->next = NULL;
    pthread_mutex_lock(&due.mutex);
    *due.end = callback;
    due.end = &callback->next;
    pthread_mutex_unlock(&due.mutex);
    pthread_cond_signal(&due.has_callbacks);
}

/* The application's exit handlers have run by now, and what its callbacks use may be gone. */
__attribute__((destructor)) static void stop_calling(void)
{
    pthread_mutex_lock(&due.mutex);
    due.is_exiting = true;
    pthread_mutex_unlock(&due.mutex);
}

/* The child of a fork has no such thread, and the parent's callbacks are not its business. */
static void forget_thread(void)
{
    due = (struct due_list){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .end = &due.first};
}

static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_thread);
}

bool callback_thread_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_fork);
    topology_placement();
    pthread_mutex_lock(&due.mutex);
    pthread_t thread;
    if (!due.is_running)
        due.is_running = thread_start(&thread, "weft-callbacks", call_forever, NULL);
    bool is_running = due.is_running;
    pthread_mutex_unlock(&due.mutex);
    return is_running;
}
