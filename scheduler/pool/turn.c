/* The chunk loop, and the members' duty to call more threads when the plan proves wrong. */
#include "scheduler/pool/turn.h"

#include "base/os/clock.h"
#include "scheduler/pool/launch.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/wake.h"
#include "scheduler/workspace.h"

int turn_run_whole(struct job *job)
{
    const struct work *work = job->work;
    if (job->started)
        job->started(job);
    /* A guess knows nothing of cache misses. If it is too low, the next launch is shared. */
    bool is_timed = work->correction && work->count > 1 && expected_time(work) >= TIMED_TIME;
    uint64_t start = is_timed ? clock_nanoseconds() : 0;
    int status = workspace_run(work, 0, work->count);
    if (is_timed && status == 0)
        learn_time(work, clock_nanoseconds() - start);
    return status;
}

/* The host did not come to wait, so its CPU goes to the driver thread. Nobody can see to that
 * during a chunk: before a long one, the member sits out the rest of the host's time. */
static void fill_spared_seat(struct launch *launch, struct chunk next, struct alarms *alarms)
{
    unsigned seat = atomic_load_explicit(&launch->spared_seat, memory_order_relaxed);
    if (seat == NO_SEAT)
        return;
    uint64_t chunk_time = (next.end - next.first) * launch->index_time;
    if (clock_nanoseconds() + chunk_time / 4 < launch->spared_until ||
        atomic_exchange_explicit(&launch->spared_seat, NO_SEAT, memory_order_relaxed) == NO_SEAT)
        return;
    while (seat_state(seat) == SEAT_PARKED && clock_nanoseconds() < launch->spared_until)
        cpu_relax();
    wake_seat(launch, seat, alarms);
}

static void grow_if_overdue(struct launch *launch, struct alarms *alarms)
{
    if (atomic_load_explicit(&launch->may_grow, memory_order_relaxed) &&
        clock_nanoseconds() >= launch->overdue_at &&
        atomic_exchange_explicit(&launch->may_grow, false, memory_order_relaxed))
        wake_members(launch, most_members(launch->job) - 1, alarms);
}

static void call_for_help(struct launch *launch, struct chunk next)
{
    struct alarms alarms;
    alarms.count = 0;
    fill_spared_seat(launch, next, &alarms);
    grow_if_overdue(launch, &alarms);
    alarms_ring(&alarms);
}

/* What a member does once it holds its first chunk, which keeps the job alive. */
static void settle_in(struct call call, unsigned seat)
{
    struct launch *launch = call.launch;
    struct alarms alarms;
    alarms.count = 0;
    wake_cluster(launch, seat, call.reach, &alarms);
    alarms_ring(&alarms);
    work_queue_cover();
    if (atomic_load_explicit(&launch->spared_seat, memory_order_relaxed) == seat)
        atomic_store_explicit(&launch->spared_seat, NO_SEAT, memory_order_relaxed);
    if (launch->started &&
        !atomic_exchange_explicit(&launch->has_started, true, memory_order_relaxed))
        launch->started(launch->job);
}

static void run_chunk(struct launch *launch, struct chunk chunk)
{
    if (atomic_load_explicit(&launch->status, memory_order_relaxed) != 0)
        return;
    int status = workspace_run(launch->work, chunk.first, chunk.end);
    if (status < 0)
        atomic_store_explicit(&launch->status, status, memory_order_relaxed);
}

/* Returns whether this member ran the launch's last index. */
static bool run_chunks(struct turn turn, unsigned seat)
{
    struct launch *launch = turn.call.launch;
    struct route route = launch_arrive(launch, turn.call.rank);
    struct chunk chunk;
    if (!launch_deal(launch, &route, &chunk))
        return false;
    settle_in(turn.call, seat);

    uint64_t indices = 0, start = clock_nanoseconds();
    do {
        call_for_help(launch, chunk);
        run_chunk(launch, chunk);
        indices += chunk.end - chunk.first;
    } while (launch_deal(launch, &route, &chunk));
    uint64_t end = clock_nanoseconds();
    if (turn.is_keeper && !work_queue_is_crowded(seat))
        launch_outstay(launch, indices, end + OUTSTAY_TIME);
    return launch_leave(launch, indices, end - start);
}

struct outcome turn_run(struct turn turn, unsigned seat)
{
    if (turn.job) {
        work_queue_cover();
        return (struct outcome){turn.job, turn_run_whole(turn.job)};
    }
    struct launch *launch = turn.call.launch;
    if (!run_chunks(turn, seat)) {
        launch_release(launch, 1);
        return (struct outcome){0};
    }
    work_queue_remove(launch->job);
    struct outcome outcome = {launch->job,
                              atomic_load_explicit(&launch->status, memory_order_relaxed)};
    if (outcome.status == 0)
        learn_time(outcome.job->work,
                   atomic_load_explicit(&launch->busy_time, memory_order_relaxed));
    launch_release(launch, 2); /* the job's too */
    return outcome;
}
