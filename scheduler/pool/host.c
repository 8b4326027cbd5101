/* The pool as the application's threads see it: submitting, and helping while they wait. */
#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/assignment.h"
#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/worker.h"
#include "scheduler/workspace.h"
#include "topology/topology.h"

/* Kernels keep their private arrays elsewhere, but a wide one spills many registers. */
enum { LEAST_STACK_BYTES = 1 << 20 };

/* The slot whose CPU the caller is on. Where threads are not pinned, the last one to be called
 * stands for it. NO_SLOT means a CPU on which no work may run. */
static unsigned slot_here(void)
{
    const struct placement *placement = topology_placement();
    unsigned slot = topology_thread_here();
    if (slot != NO_SLOT || placement->is_listed)
        return slot;
    return placement->wake_order[placement->thread_count - 1];
}

static bool may_run_jobs(void)
{
    return thread_stack_room() >= LEAST_STACK_BYTES && slot_here() != NO_SLOT;
}

void scheduler_submit(struct job *job)
{
    bool is_host = slot_held() == NO_SLOT || slot_is_held_by_host();
    work_queue_add(job, is_host ? slot_here() : NO_SLOT);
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
        job = job->done(job, assignment_run_whole(job));
    while (job && is_tiny(job));
    return job;
}

void scheduler_submit_or_run(struct job *job)
{
    job = run_tiny(job);
    if (job)
        scheduler_submit(job);
}

static unsigned find_slot_to_borrow(void)
{
    const struct placement *placement = topology_placement();
    if (placement->is_pinned) {
        unsigned slot = slot_here();
        if (placement->thread_count > 1)
            slot_dismiss(slot);
        return slot_lend(slot) ? slot : NO_SLOT;
    }
    for (unsigned place = placement->thread_count; place-- > 0;)
        if (slot_lend(placement->wake_order[place]))
            return placement->wake_order[place];
    return NO_SLOT;
}

static unsigned borrow_slot(void)
{
    unsigned slot = find_slot_to_borrow();
    if (slot == NO_SLOT || slot_hold(slot, true))
        return slot;
    slot_return(slot);
    return NO_SLOT;
}

/* Runs `job` and the chain behind it, as far as the waiter waits for them. */
static void follow_chain(const struct waiter *waiter, unsigned slot, struct job *job)
{
    while (job && slot_held() == slot && !job->team->is_confined &&
           waiter_awaits(waiter, job->stream, job->serial)) {
        struct outcome outcome = assignment_run(work_queue_begin(job, slot), slot);
        job = outcome.job ? outcome.job->done(outcome.job, outcome.status) : NULL;
    }
    if (job)
        work_queue_add(job, slot);
}

/* Returns at the release, or when the slot is of more use to its own thread, or after too long with
 * nothing to do. */
static void help(const struct waiter *waiter, unsigned slot)
{
    uint64_t next_look = 0, next_yield = 0, time_up = 0;
    for (; !waiter_is_released(waiter) && slot_held() == slot; cpu_relax()) {
        uint64_t now = clock_nanoseconds();
        if (now >= next_look && (work_queue_has_unclaimed() || work_queue_has_stealable(now))) {
            struct assignment assignment;
            enum look look = work_queue_take_awaited(slot, waiter, now, &assignment);
            if (look == LOOK_FOREIGN)
                return;
            if (look == LOOK_ASSIGNMENT) {
                struct outcome outcome = assignment_run(assignment, slot);
                if (outcome.job)
                    follow_chain(waiter, slot, outcome.job->done(outcome.job, outcome.status));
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
        } else if (now >= next_yield && work_queue_is_crowded(slot)) {
            thread_yield();
            next_yield = now + LOOK_TIME;
        }
    }
}

/* A thread that sleeps in a slot would keep all other jobs out of it, and it may be waiting for one
 * of them. So a host returns the slot, and a driver thread is replaced. */
static void leave_slot(unsigned slot)
{
    if (slot_is_held_by_host())
        slot_return(slot);
    else if (!worker_replace(slot))
        return;
    slot_hold(NO_SLOT, false);
}

void scheduler_wait(struct waiter *waiter, struct job *job)
{
    job = run_tiny(job);
    if (!job && waiter_is_released(waiter))
        return;
    unsigned slot = slot_held();
    bool is_nested = slot != NO_SLOT; /* in work that has called the application */
    if (!is_nested && may_run_jobs())
        slot = borrow_slot();
    if (slot != NO_SLOT) {
        follow_chain(waiter, slot, job);
        help(waiter, slot);
        if (is_nested && waiter_is_released(waiter))
            return;
        if (slot_held() == slot)
            leave_slot(slot);
        if (!is_nested)
            workspace_trim(true);
    } else {
        slot = slot_here();
        if (job)
            work_queue_add(job, NO_SLOT);
    }
    if (slot != NO_SLOT)
        work_queue_vacate(slot, !waiter_is_released(waiter));
    waiter_park(waiter);
}
