/* The chunk loop, and the members' duty to call more threads when the plan proves wrong. */
#include "scheduler/pool/assignment.h"

#include "base/os/clock.h"
#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/wake.h"
#include "scheduler/workspace.h"

int assignment_run_whole(struct job *job)
{
    const struct work *work = job->work;
    if (job->started)
        job->started(job);
    /* A guess knows nothing of cache misses. If it is too low, the next run gets several threads.
     */
    bool is_timed = work->correction && work->count > 1 && expected_time(work) >= TIMED_TIME;
    uint64_t start = is_timed ? clock_nanoseconds() : 0;
    int status = workspace_run(work, 0, work->count);
    if (is_timed && status == 0)
        learn_time(work, clock_nanoseconds() - start);
    return status;
}

/* The host did not come to wait, so its CPU goes to the driver thread. Nobody can see to that
 * during a chunk: before a long one, the member sits out the rest of the host's time. */
static void fill_spared_slot(struct parallel_for *loop, struct chunk next, struct wakeups *wakeups)
{
    unsigned slot = atomic_load_explicit(&loop->spared_slot, memory_order_relaxed);
    if (slot == NO_SLOT)
        return;
    uint64_t chunk_time = (next.end - next.first) * loop->index_time;
    if (clock_nanoseconds() + chunk_time / 4 < loop->spared_until ||
        atomic_exchange_explicit(&loop->spared_slot, NO_SLOT, memory_order_relaxed) == NO_SLOT)
        return;
    while (slot_state(slot) == SLOT_PARKED && clock_nanoseconds() < loop->spared_until)
        cpu_relax();
    wake_slot(loop, slot, wakeups);
}

static void grow_if_overdue(struct parallel_for *loop, struct wakeups *wakeups)
{
    if (atomic_load_explicit(&loop->may_grow, memory_order_relaxed) &&
        clock_nanoseconds() >= loop->overdue_at &&
        atomic_exchange_explicit(&loop->may_grow, false, memory_order_relaxed))
        wake_members(loop, most_members(loop->job) - 1, wakeups);
}

static void call_for_help(struct parallel_for *loop, struct chunk next)
{
    struct wakeups wakeups;
    wakeups.count = 0;
    fill_spared_slot(loop, next, &wakeups);
    grow_if_overdue(loop, &wakeups);
    wakeups_send(&wakeups);
}

/* What a member does once it holds its first chunk, which keeps the job alive. */
static void after_first_chunk(struct call call, unsigned slot)
{
    struct parallel_for *loop = call.loop;
    struct wakeups wakeups;
    wakeups.count = 0;
    wake_cluster(loop, slot, call.reach, &wakeups);
    wakeups_send(&wakeups);
    work_queue_ensure_watchers();
    if (atomic_load_explicit(&loop->spared_slot, memory_order_relaxed) == slot)
        atomic_store_explicit(&loop->spared_slot, NO_SLOT, memory_order_relaxed);
    if (loop->started && !atomic_exchange_explicit(&loop->has_started, true, memory_order_relaxed))
        loop->started(loop->job);
}

static void run_chunk(struct parallel_for *loop, struct chunk chunk)
{
    if (atomic_load_explicit(&loop->status, memory_order_relaxed) != 0)
        return;
    int status = workspace_run(loop->work, chunk.first, chunk.end);
    if (status < 0)
        atomic_store_explicit(&loop->status, status, memory_order_relaxed);
}

/* Returns whether this member ran the loop's last index. */
static bool run_chunks(struct assignment assignment, unsigned slot)
{
    struct parallel_for *loop = assignment.call.loop;
    struct cursor cursor = parallel_for_arrive(loop, assignment.call.rank);
    struct chunk chunk;
    if (!parallel_for_next_chunk(loop, &cursor, &chunk))
        return false;
    after_first_chunk(assignment.call, slot);

    uint64_t indices = 0, start = clock_nanoseconds();
    do {
        call_for_help(loop, chunk);
        run_chunk(loop, chunk);
        indices += chunk.end - chunk.first;
    } while (parallel_for_next_chunk(loop, &cursor, &chunk));
    uint64_t end = clock_nanoseconds();
    if (assignment.should_end_job && !work_queue_is_crowded(slot))
        parallel_for_await_others(loop, indices, end + AWAIT_OTHERS_TIME);
    return parallel_for_leave(loop, indices, end - start);
}

struct outcome assignment_run(struct assignment assignment, unsigned slot)
{
    if (assignment.job) {
        work_queue_ensure_watchers();
        return (struct outcome){assignment.job, assignment_run_whole(assignment.job)};
    }
    struct parallel_for *loop = assignment.call.loop;
    if (!run_chunks(assignment, slot)) {
        parallel_for_release(loop, 1);
        return (struct outcome){0};
    }
    work_queue_remove(loop->job);
    struct outcome outcome = {loop->job, atomic_load_explicit(&loop->status, memory_order_relaxed)};
    if (outcome.status == 0)
        learn_time(outcome.job->work, atomic_load_explicit(&loop->busy_time, memory_order_relaxed));
    parallel_for_release(loop, 2); /* the job's too */
    return outcome;
}
