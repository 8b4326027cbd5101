/* The driver has no signal handler, so only text that is already written outlives a crash. Each
 * call is therefore written at once, for as long as the time spent on that stays within an
 * allowance. Past it, text gathers in the sinks, and a watcher thread writes what a hang would hold
 * back. */
#include "driver/code/print_sink.h"

#include "base/os/thread.h"
#include "base/parking.h"
#include "base/settings.h"
#include "topology/topology.h"

#include <stdio.h>

/* Writing single calls may take a burst of time, and after that a fraction of all time. */
enum { BURST_NANOSECONDS = 4000000, FRACTION = 100, WATCH_NANOSECONDS = 10000000 };

/* The time by which the writes so far will have been paid for. */
static _Atomic uint64_t paid_at;

static struct mutex lock;
/* Under `lock`. */
static struct print_sink *watched;
static bool has_watcher;

static void write_up_to(struct print_sink *sink, size_t end)
{
    if (end == sink->written)
        return;
    fwrite(sink->buffer + sink->written, 1, end - sink->written, stdout);
    fflush(stdout);
    sink->written = end;
}

static void *watch(void *unused)
{
    topology_unpin(thread_self());
    struct parking nap = {0};
    for (bool goes_on = true; goes_on;) {
        park(&nap, clock_nanoseconds() + WATCH_NANOSECONDS);
        mutex_lock(&lock);
        for (struct print_sink *sink = watched; sink; sink = sink->next) {
            write_up_to(sink, atomic_load_explicit(&sink->complete, memory_order_acquire));
            atomic_store_explicit(&sink->is_flooded, false, memory_order_relaxed);
        }
        goes_on = has_watcher = watched;
        mutex_unlock(&lock);
    }
    return unused;
}

/* The child of a fork has none of the threads. */
static void forget_sinks(void)
{
    lock = (struct mutex){0};
    watched = NULL;
    has_watcher = false;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(NULL, NULL, forget_sinks);
}

/* Returns false if no watcher can be started. */
static bool leave_to_watcher(struct print_sink *sink)
{
    mutex_lock(&lock);
    has_watcher = has_watcher || thread_start("weft-printf", watch, NULL);
    if (has_watcher && !sink->is_watched) {
        sink->next = watched;
        watched = sink;
        sink->is_watched = true;
    }
    atomic_store_explicit(&sink->is_flooded, sink->is_watched, memory_order_relaxed);
    mutex_unlock(&lock);
    return sink->is_watched;
}

void print_deliver(struct print_sink *sink)
{
    atomic_store_explicit(&sink->complete, sink->used, memory_order_release);
    if (atomic_load_explicit(&sink->is_flooded, memory_order_relaxed))
        return;
    uint64_t start = clock_nanoseconds(), due = paid_at;
    bool is_spent = due > start + (uint64_t)BURST_NANOSECONDS * FRACTION && !settings()->check;
    if (is_spent && leave_to_watcher(sink))
        return;
    print_flush(sink);
    /* One write that the system holds up, or whose reader is slow, does not make a flood. */
    const uint64_t most_cost = BURST_NANOSECONDS / 64, cost = clock_nanoseconds() - start;
    paid_at = (due > start ? due : start) + (cost < most_cost ? cost : most_cost) * FRACTION;
}

void print_flush(struct print_sink *sink)
{
    if (sink->is_watched) {
        mutex_lock(&lock);
        struct print_sink **link = &watched;
        while (*link != sink)
            link = &(*link)->next;
        *link = sink->next;
        mutex_unlock(&lock);
    }
    write_up_to(sink, sink->used);
    *sink = (struct print_sink){.buffer = sink->buffer, .capacity = sink->capacity};
}
