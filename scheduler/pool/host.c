/* The pool as the application's threads see it: submitting, and helping while they wait. */
#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/launch.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/turn.h"
#include "scheduler/pool/worker.h"
#include "scheduler/workspace.h"
#include "topology/topology.h"

/* Kernels keep their private arrays elsewhere, but a wide one spills many registers. */
enum { LEAST_STACK_BYTES = 1 << 20 };

/* The seat whose CPU the caller is on. Where threads are not pinned, the last one to be called
 * stands for it. NO_SEAT means a CPU on which no work may run. */
static unsigned seat_here(void)
{
    const struct placement *placement = topology_placement();
    unsigned seat = topology_thread_here();
    if (seat != NO_SEAT || placement->is_listed)
        return seat;
    return placement->wake_order[placement->thread_count - 1];
}

static bool may_run_jobs(void)
{
    return thread_stack_room() >= LEAST_STACK_BYTES && seat_here() != NO_SEAT;
}

void scheduler_submit(struct job *job)
{
    bool is_host = seat_held() == NO_SEAT || seat_is_held_by_host();
    work_queue_add(job, is_host ? seat_here() : NO_SEAT);
}

/* Handing such a job to another thread would take the caller longer than running it. */
static bool is_tiny(const struct job *job)
{
    return job->work->is_predictable && !job->team->is_confined &&
           expected_time(job->work) <= TINY_TIME;
}

/* Returns the first job of the chain that is not tiny, if any. */
static struct job *run_tiny(struct job *job)
{
    if (!job || !is_tiny(job) || !may_run_jobs())
        return job;
    do
        job = job->done(job, turn_run_whole(job));
    while (job && is_tiny(job));
    return job;
}

void scheduler_submit_or_run(struct job *job)
{
    job = run_tiny(job);
    if (job)
        scheduler_submit(job);
}

static unsigned find_seat_to_borrow(void)
{
    const struct placement *placement = topology_placement();
    if (placement->is_pinned) {
        unsigned seat = seat_here();
        if (placement->thread_count > 1)
            seat_dismiss(seat);
        return seat_lend(seat) ? seat : NO_SEAT;
    }
    for (unsigned place = placement->thread_count; place-- > 0;)
        if (seat_lend(placement->wake_order[place]))
            return placement->wake_order[place];
    return NO_SEAT;
}

static unsigned borrow_seat(void)
{
    unsigned seat = find_seat_to_borrow();
    if (seat == NO_SEAT || seat_hold(seat, true))
        return seat;
    seat_return(seat);
    return NO_SEAT;
}

/* Runs `job` and the chain behind it, as far as the waiter waits for them. */
static void follow_chain(const struct waiter *waiter, unsigned seat, struct job *job)
{
    while (job && seat_held() == seat && !job->team->is_confined &&
           waiter_awaits(waiter, job->stream, job->serial)) {
        struct outcome outcome = turn_run(work_queue_begin(job, seat), seat);
        job = outcome.job ? outcome.job->done(outcome.job, outcome.status) : NULL;
    }
    if (job)
        work_queue_add(job, seat);
}

/* Returns at the release, or when the seat is of more use to its own thread, or after too long with
 * nothing to do. */
static void help(const struct waiter *waiter, unsigned seat)
{
    uint64_t next_look = 0, next_yield = 0, time_up = 0;
    for (; !waiter_is_released(waiter) && seat_held() == seat; cpu_relax()) {
        uint64_t now = clock_nanoseconds();
        if (now >= next_look && (work_queue_has_unclaimed() || work_queue_has_ripe(now))) {
            struct turn turn;
            enum look look = work_queue_take_awaited(seat, waiter, now, &turn);
            if (look == LOOK_FOREIGN)
                return;
            if (look == LOOK_TURN) {
                struct outcome outcome = turn_run(turn, seat);
                if (outcome.job)
                    follow_chain(waiter, seat, outcome.job->done(outcome.job, outcome.status));
                if (waiter_is_released(waiter))
                    return;
                time_up = 0;
                continue;
            }
            next_look = now + LOOK_TIME;
        }
        if (time_up == 0) {
            time_up = now + HOST_SPIN_TIME;
            next_yield = now + LOOK_TIME;
        } else if (now >= time_up) {
            return;
        } else if (now >= next_yield && work_queue_is_crowded(seat)) {
            thread_yield();
            next_yield = now + LOOK_TIME;
        }
    }
}

/* A thread that sleeps in a seat would keep all other jobs out of it, and it may be waiting for one
 * of them. So a host returns the seat, and a driver thread is replaced. */
static void leave_seat(unsigned seat)
{
    if (seat_is_held_by_host())
        seat_return(seat);
    else if (!worker_replace(seat))
        return;
    seat_hold(NO_SEAT, false);
}

void scheduler_wait(struct waiter *waiter, struct job *job)
{
    job = run_tiny(job);
    if (!job && waiter_is_released(waiter))
        return;
    unsigned seat = seat_held();
    bool is_nested = seat != NO_SEAT; /* in work that has called the application */
    if (!is_nested && may_run_jobs())
        seat = borrow_seat();
    if (seat != NO_SEAT) {
        follow_chain(waiter, seat, job);
        help(waiter, seat);
        if (is_nested && waiter_is_released(waiter))
            return;
        if (seat_held() == seat)
            leave_seat(seat);
        if (!is_nested)
            workspace_trim(true);
    } else {
        seat = seat_here();
        if (job)
            work_queue_add(job, NO_SEAT);
    }
    if (seat != NO_SEAT)
        work_queue_vacate(seat, !waiter_is_released(waiter));
    waiter_park(waiter);
}
