/* The pool as the application's threads see it: submitting, and helping while they wait. */
#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/assignment.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/worker.h"
#include "scheduler/workspace.h"

/* Kernels keep their private arrays elsewhere, but a wide one spills many registers. */
enum { LEAST_STACK_BYTES = 1 << 20 };

static const struct hold no_hold = {NO_SLOT, HOLD_HOST};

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
    work_queue_add(job, slot_held().kind == HOLD_HOST ? slot_here() : NO_SLOT);
}

/* Handing such a job to another thread would take the caller longer than running it. */
static bool is_tiny(const struct job *job)
{
    return job->work->is_predictable && !job->team->is_confined &&
           expected_time(job->work) < 2 * SLICE_TIME;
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

static bool borrow(unsigned slot, uintptr_t dropped)
{
    for (uintptr_t word; !((word = slot_word(slot)) & SLOT_TAKEN);)
        if (slot_change(slot, word, (word & ~dropped) | SLOT_TAKEN))
            return true;
    return false;
}

/* A thread that is pinned to the host's CPU is sent to sleep, unless there is no other. */
static unsigned borrow_slot(void)
{
    const struct placement *placement = topology_placement();
    unsigned slot = placement->is_pinned ? slot_here() : NO_SLOT;
    if (slot != NO_SLOT && !borrow(slot, placement->thread_count > 1 ? SLOT_AWAKE : 0))
        return NO_SLOT;
    for (unsigned place = placement->thread_count; !placement->is_pinned && place-- > 0;)
        if (slot == NO_SLOT && borrow(placement->wake_order[place], 0))
            slot = placement->wake_order[place];
    if (slot == NO_SLOT || slot_hold((struct hold){slot, HOLD_HOST}))
        return slot;
    work_queue_vacate(slot, true);
    return NO_SLOT;
}

/* Runs `job` and the chain behind it, as far as the waiter waits for them. */
static void follow_chain(const struct waiter *waiter, unsigned slot, struct job *job)
{
    while (job && slot_held().slot == slot && !job->team->is_confined &&
           waiter_awaits(waiter, job->stream, job->serial))
        job = assignment_run(work_queue_begin(job, slot), slot, false);
    if (job)
        work_queue_add(job, slot);
}

/* Returns at the release, or when the slot is of more use to its own thread, or after too long with
 * nothing to do. */
static void help(const struct waiter *waiter, unsigned slot)
{
    for (uint64_t next_look = 0, time_up = 0; /* both 0 until a look has found nothing */
         !waiter_is_released(waiter) && slot_held().slot == slot; cpu_relax()) {
        if (!clock_has_passed(next_look))
            continue;
        bool has_foreign = false;
        if (!time_up || work_queue_has_stealable()) {
            struct assignment assignment = work_queue_take_awaited(slot, waiter, &has_foreign);
            if (assignment.job || assignment.loop) {
                follow_chain(waiter, slot, assignment_run(assignment, slot, false));
                next_look = time_up = 0;
                continue;
            }
        }
        if (has_foreign || (time_up && clock_has_passed(time_up)))
            return;
        if (time_up && work_queue_is_crowded(slot))
            thread_yield();
        next_look = clock_nanoseconds() + SLICE_TIME;
        time_up = time_up ? time_up : next_look + spin_time();
    }
}

/* A thread that sleeps in a slot would keep all other jobs out of it, and it may be waiting for one
 * of them. So a host frees the slot, and a driver thread is replaced first. Returns the slot to
 * free, or NO_SLOT. */
static unsigned leave_slot(void)
{
    struct hold hold = slot_held();
    if (hold.kind == HOLD_WORKING)
        slot_clear(hold.slot, ~(uintptr_t)SLOT_FLAGS); /* the call is not the new thread's */
    if (hold.slot == NO_SLOT || (hold.kind != HOLD_HOST && !worker_replace(hold.slot)))
        return NO_SLOT;
    slot_hold(no_hold);
    return hold.kind == HOLD_RESTING ? NO_SLOT : hold.slot;
}

void scheduler_wait(struct waiter *waiter, struct job *job)
{
    job = run_tiny(job);
    if (!job && waiter_is_released(waiter))
        return;
    struct hold hold = slot_held();
    bool is_nested = hold.slot != NO_SLOT; /* in a job that has called the application */
    unsigned slot = hold.kind == HOLD_RESTING ? NO_SLOT : hold.slot;
    if (!is_nested && may_run_jobs())
        slot = borrow_slot();
    if (slot != NO_SLOT) {
        /* If the slot was a watcher, the first look of `help` would come too late to replace it. */
        if (job && slot_word(slot) & SLOT_WATCHING)
            work_queue_review();
        follow_chain(waiter, slot, job);
        help(waiter, slot);
    } else if (job) {
        work_queue_add(job, NO_SLOT);
    }
    bool is_falling_asleep = !waiter_is_released(waiter);
    if (is_nested && !is_falling_asleep)
        return;
    slot = leave_slot();
    if (slot != NO_SLOT || is_falling_asleep)
        work_queue_vacate(slot, is_falling_asleep);
    if (!is_nested)
        workspace_trim(true);
    waiter_park(waiter);
}
