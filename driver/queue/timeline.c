/* A followed command has a timed step for the original, or for each of a command buffer's steps. */
#include "driver/queue/timeline.h"

#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/lock.h"
#include "driver/object/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct timed_step {
    struct command command;
    const struct command *original;
    const char *name;
    atomic_bool has_started;
    struct trace_point start;  /* of a chunk that was among the first, by the thread that ran it */
    _Atomic uint64_t earliest; /* relaxed, like the two below */
    _Atomic uint64_t latest;
    _Atomic uint64_t busy;
};

/* The array of steps and the wait list follow, in the same allocation. */
struct followed {
    struct command command;
    struct command *original;
    cl_event event;
    struct wait_list waits; /* retained */
    struct timed_step steps[];
};

/* WEFT_LOG=profile: the time of each kernel and each other kind of command, printed at exit. */
struct total {
    char *name;
    uint64_t runs, elapsed, busy;
};

static struct mutex mutex;
static struct total *totals; /* under `mutex`, as is their count */
static size_t total_count;

static int by_elapsed(const void *left, const void *right)
{
    uint64_t a = ((const struct total *)left)->elapsed, b = ((const struct total *)right)->elapsed;
    return (a < b) - (a > b);
}

/* The child of a fork has a profile of its own. */
static void forget_totals(void)
{
    mutex = (struct mutex){0};
    totals = NULL;
    total_count = 0;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(NULL, NULL, forget_totals);
}

/* NULL when out of memory. */
static struct total *total_of(const char *name)
{
    for (size_t i = 0; i < total_count; i++)
        if (!strcmp(totals[i].name, name))
            return &totals[i];
    struct total *grown = realloc(totals, (total_count + 1) * sizeof *totals);
    if (!grown)
        return NULL;
    totals = grown;
    totals[total_count] = (struct total){.name = strdup(name)};
    return totals[total_count].name ? &totals[total_count++] : NULL;
}

/* Adds one run. `busy` sums the nanoseconds of all threads. */
static void profile_add(const char *name, uint64_t elapsed, uint64_t busy)
{
    HOLD(&mutex);
    struct total *total = total_of(name);
    if (total) {
        total->runs++;
        total->elapsed += elapsed;
        total->busy += busy;
    }
}

__attribute__((destructor)) static void print_profile(void)
{
    HOLD(&mutex);
    if (total_count == 0)
        return;
    qsort(totals, total_count, sizeof *totals, by_elapsed);
    log_message(LOG_PROFILE, "%10s %12s %12s %8s  %s", "runs", "total ms", "mean us", "threads",
                "command");
    for (const struct total *total = totals; total < totals + total_count; total++) {
        double elapsed = (double)total->elapsed;
        log_message(LOG_PROFILE, "%10" PRIu64 " %12.3f %12.2f %8.2f  %s", total->runs,
                    elapsed / 1e6, elapsed / 1e3 / (double)total->runs,
                    total->elapsed ? (double)total->busy / elapsed : 1, total->name);
    }
}

bool timeline_is_on(void)
{
    return trace_is_on() || log_is_enabled(LOG_PROFILE);
}

static void widen(_Atomic uint64_t *bound, uint64_t time, bool is_upper)
{
    uint64_t old = atomic_load_explicit(bound, memory_order_relaxed);
    while ((is_upper ? time > old : time < old) && !atomic_compare_exchange_weak(bound, &old, time))
        continue;
}

static int run_timed(RUN_PARAMETERS)
{
    struct timed_step *step = (struct timed_step *)work;
    const struct work *original = &step->original->work;
    struct trace_point start = trace_here();
    int status = original->run(original, first, end, workspace);
    uint64_t now = clock_nanoseconds();
    if (!atomic_exchange_explicit(&step->has_started, true, memory_order_relaxed))
        step->start = start;
    widen(&step->earliest, start.time, false);
    widen(&step->latest, now, true);
    atomic_fetch_add_explicit(&step->busy, now - start.time, memory_order_relaxed);
    trace_chunk(step->name, start.time, now, first, end - first);
    return status;
}

static void report_step(const struct timed_step *step, cl_event event, uint64_t now)
{
    uint64_t start = step->has_started ? step->earliest : now;
    uint64_t end = step->has_started ? step->latest : now;
    trace_command(step->name, event->queue, event->job.serial, start, end);
    if (step->has_started && log_is_enabled(LOG_PROFILE))
        profile_add(step->name, end - start, step->busy);
}

/* The event is about to end, and all that it waited for has. */
static void report_and_release(struct command *command)
{
    struct followed *followed = (struct followed *)command;
    cl_event event = followed->event;
    uint64_t start = trace_begin();
    event->traced_end = trace_here();
    for (size_t i = 0; i < command->step_count; i++)
        report_step(&followed->steps[i], event, event->traced_end.time);
    trace_end("complete", start);

    const struct timed_step *first = &followed->steps[0];
    for (cl_uint i = 0; i < followed->waits.count; i++) {
        cl_event earlier = followed->waits.events[i];
        if (earlier->traced_end.thread)
            trace_arrow(earlier->traced_end, first->has_started ? first->start : event->traced_end);
        event_release(earlier);
    }
    command_release(followed->original);
}

void timeline_follow(cl_event event, struct wait_list waits)
{
    struct command *original = event->command;
    size_t count = original->step_count ? original->step_count : 1;
    struct followed *followed = command_create(
        sizeof *followed + count * (sizeof *followed->steps + sizeof(struct command *)) +
            waits.count * sizeof(cl_event),
        original->type, report_and_release);
    if (!followed)
        return;
    struct command **steps = (struct command **)(followed->steps + count);
    for (size_t i = 0; i < count; i++) {
        const struct command *step = original->step_count ? original->steps[i] : original;
        followed->steps[i] =
            (struct timed_step){.command.work = step->work,
                                .command.span_count = step->span_count,
                                .command.spans = step->spans,
                                .original = step,
                                .name = step->name ? step->name : constant_name((cl_int)step->type),
                                .earliest = UINT64_MAX};
        steps[i] = &followed->steps[i].command;
        steps[i]->work.run = run_timed;
    }
    cl_event *events = (cl_event *)(steps + count);
    for (cl_uint i = 0; i < waits.count; i++) {
        events[i] = waits.events[i];
        object_retain(events[i]);
    }
    followed->command.steps = steps;
    followed->command.step_count = count;
    followed->command.sequel = original->sequel;
    followed->original = original;
    followed->event = event;
    followed->waits = (struct wait_list){waits.count, events};
    event->command = &followed->command;
}

void timeline_renew(cl_event event)
{
    if (event->command->release != report_and_release)
        return;
    struct timed_step *step = ((struct followed *)event->command)->steps;
    step->command.work = step->original->work;
    step->command.work.run = run_timed;
}
