/* A driver thread's life: wait for an assignment, run it, and follow the chain of jobs behind it.
 */
#include "scheduler/pool/worker.h"

#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/assignment.h"
#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/timing.h"
#include "scheduler/workspace.h"

/* Every thread that stops being busy or a watcher calls this: a job may have counted on it. */
static bool look_once(unsigned slot, uint64_t now, struct assignment *assignment)
{
    if (work_queue_is_empty())
        return false;
    enum look look = work_queue_take(slot, now, assignment);
    if (look == LOOK_NOT_YET)
        slot_change(slot, SLOT_SPINNING, SLOT_WATCHING);
    return look == LOOK_ASSIGNMENT;
}

/* The loop, and the command around the work, are in the caller's cache. Asking for all their lines
 * at once takes the time of one miss. */
static struct assignment answer_call(unsigned slot)
{
    enum { LINE_BYTES = 64, PREFETCHED_BYTES = 7 * LINE_BYTES };
    struct call call = slots[slot].call;
    for (size_t offset = 0; offset < PREFETCHED_BYTES; offset += LINE_BYTES)
        __builtin_prefetch((const char *)call.work + offset);
    for (size_t offset = 0; offset < offsetof(struct parallel_for, spacing); offset += LINE_BYTES)
        __builtin_prefetch((const char *)call.loop + offset);
    atomic_store(&slots[slot].state, SLOT_BUSY);
    return (struct assignment){.call = call};
}

/* A watcher whose time is up goes on if somebody has counted on it meanwhile, or else steps down to
 * spinning, and from there to parking. Returns whether the thread gets more time. */
static bool step_down(unsigned slot, unsigned state)
{
    unsigned lent = state & SLOT_LENT;
    if (state - lent == SLOT_SPINNING)
        slot_change(slot, state, SLOT_PARKED | lent);
    else if (atomic_exchange_explicit(&slots[slot].is_needed, false, memory_order_relaxed))
        return true;
    else
        slot_change(slot, state, SLOT_SPINNING | lent);
    return false;
}

/* Spins until there is an assignment, or returns false when the slot's state says to park. */
static bool spin(unsigned slot, struct assignment *assignment)
{
    uint64_t now = clock_nanoseconds(), time_up = now + SPIN_TIME;
    /* A loop that this thread has just left is still in the queue. Looking now would only take the
     * queue's lines from the thread that is about to end it. */
    uint64_t next_look = work_queue_has_unclaimed() ? now : now + LOOK_TIME;
    bool owes_look = true;
    for (;; cpu_relax(), now = clock_nanoseconds()) {
        unsigned state = slot_state(slot), own = state & ~(unsigned)SLOT_LENT;
        if (own == SLOT_PARKED)
            return false;
        if (own == SLOT_CALLED) {
            *assignment = answer_call(slot);
            return true;
        }
        if (now < next_look)
            continue;
        if ((owes_look || (state == SLOT_WATCHING && work_queue_has_stealable(now))) &&
            look_once(slot, now, assignment))
            return true;
        owes_look = now >= time_up && own != SLOT_RESERVED;
        if (owes_look && step_down(slot, state))
            time_up = now + SPIN_TIME;
        if (work_queue_is_crowded(slot))
            thread_yield();
        next_look = now + LOOK_TIME;
    }
}

/* Returns false if the thread has lost its slot. */
static bool follow_chain(unsigned slot, struct assignment assignment)
{
    for (;;) {
        struct outcome outcome = assignment_run(assignment, slot);
        /* The slot rests before `done`: a host that it releases will submit again at once, and
         * should find this thread free instead of waking another. */
        if (slot_held() == slot)
            slot_rest(slot);
        struct job *next = outcome.job ? outcome.job->done(outcome.job, outcome.status) : NULL;
        bool has_slot = slot_held() == slot;
        if (!next)
            return has_slot;
        /* A chain gives way to jobs that were ready before. */
        if (!has_slot || work_queue_has_unclaimed() ||
            !thread_set_has(&next->team->threads, slot) || !slot_occupy(slot)) {
            work_queue_add(next, NO_SLOT);
            return has_slot;
        }
        assignment = work_queue_begin(next, slot);
    }
}

void worker_run(unsigned slot)
{
    while (!slot_hold(slot, false))
        park(&(struct parking){0}, clock_nanoseconds() + UNTIMED_TIME);
    if (slot_state(slot) == SLOT_BUSY) /* as the thread that this one replaces left it */
        slot_rest(slot);
    do {
        for (struct assignment assignment; spin(slot, &assignment);)
            if (!follow_chain(slot, assignment))
                return;
        workspace_trim(true);
    } while (worker_park(slot));
}
