/* The pool as the application's threads see it: submitting, and helping while they wait. */
#include "scheduler/pool/timing.h"
#include "scheduler/pool/worker.h"
#include "scheduler/workspace.h"

/* Kernels keep their private arrays elsewhere, but a wide one spills many registers. */
enum { LEAST_STACK_BYTES = 1 << 20 };

THREAD_VARIABLE(own_hold, NULL) /* NULL without a slot */

bool hold_set(struct hold *hold)
{
    return thread_set(&own_hold, hold);
}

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
    const struct hold *hold = thread_get(&own_hold);
    work_queue_add(job, !hold || hold->kind == HOLD_HOST ? slot_here() : NO_SLOT);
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

/* A thread that is pinned to the host's CPU is sent to sleep, unless there is no other. */
static unsigned borrow_slot(void)
{
    const struct placement *placement = topology_placement();
    for (unsigned place = placement->is_pinned ? 1 : placement->thread_count; place-- > 0;) {
        unsigned slot = placement->is_pinned ? slot_here() : placement->wake_order[place];
        if (slot == NO_SLOT || !slot_set(slot, slot_word(slot), SLOT_TAKEN, NULL))
            continue;
        work_queue_place_host(slot);
        uintptr_t word = slot_word(slot);
        if (word & SLOT_AWAKE && placement->is_pinned && placement->thread_count > 1)
            atomic_fetch_and(&slots[slot].word, ~(uintptr_t)(SLOT_AWAKE | SLOT_WATCHING));
        if (word & SLOT_WATCHING)
            work_queue_review();
        return slot;
    }
    return NO_SLOT;
}

/* Runs `job` and the chain behind it, as far as the waiter waits for them. */
static void follow_chain(const struct waiter *waiter, struct hold *hold, struct job *job)
{
    while (job && hold->slot != NO_SLOT && !job->team->is_confined &&
           waiter_awaits(waiter, job->stream, job->serial))
        job = assignment_begin(job, hold, false);
    if (job)
        work_queue_add(job, hold->slot);
}

/* Returns at the release, or when the slot is of more use to its own thread, or after too long with
 * nothing to do. */
static void help(const struct waiter *waiter, struct hold *hold)
{
    unsigned slot = hold->slot;
    for (uint64_t next_look = 0, time_up = 0; /* both 0 until a look has found nothing */
         !waiter_is_released(waiter) && hold->slot != NO_SLOT; cpu_relax()) {
        if (!slots[slot].missed && !clock_has_passed(next_look))
            continue;
        bool has_foreign = false;
        bool should_look = time_up ? work_queue_claim_look(slot, false) : work_queue_wants(slot);
        struct job *job = should_look ? work_queue_take(slot, waiter, &has_foreign) : NULL;
        struct parallel_for *loop = job ? NULL : call_take_awaited(slot, waiter, &has_foreign);
        if (job || loop) {
            follow_chain(waiter, hold, job ? job : assignment_join(loop, hold, ROLE_MEMBER, false));
            next_look = time_up = 0;
            continue;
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
static unsigned leave_slot(struct hold *hold)
{
    unsigned slot = hold->slot;
    if (slot != NO_SLOT && hold->kind == HOLD_WORKING)
        atomic_fetch_and(&slots[slot].word, SLOT_FLAGS); /* the call is not the new thread's */
    if (slot != NO_SLOT && hold->kind != HOLD_HOST && !worker_replace(slot))
        return NO_SLOT;
    hold->slot = NO_SLOT;
    hold_set(NULL);
    return hold->kind == HOLD_RESTING ? NO_SLOT : slot;
}

void scheduler_wait(struct waiter *waiter, struct job *job)
{
    job = run_tiny(job);
    if (!job && waiter_is_released(waiter))
        return;
    struct hold own = {NO_SLOT, HOLD_HOST}, *hold = thread_get(&own_hold);
    bool is_nested = hold; /* in a job that has called the application */
    hold = is_nested ? hold : &own;
    if (!is_nested && may_run_jobs() && hold_set(hold))
        hold->slot = borrow_slot();
    if (hold->slot != NO_SLOT && hold->kind != HOLD_RESTING) {
        follow_chain(waiter, hold, job);
        help(waiter, hold);
    } else if (job) {
        work_queue_add(job, NO_SLOT);
    }
    bool is_falling_asleep = !waiter_is_released(waiter);
    if (is_nested && !is_falling_asleep)
        return;
    unsigned slot = leave_slot(hold);
    if (slot != NO_SLOT || is_falling_asleep)
        work_queue_vacate(slot, is_falling_asleep);
    if (!is_nested)
        workspace_trim(true);
    waiter_park(waiter);
}
