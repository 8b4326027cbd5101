/* A driver thread's life: wait for an assignment, run it, and follow the chain of jobs behind it.
 */
#include "scheduler/pool/worker.h"

#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/assignment.h"
#include "scheduler/pool/timing.h"
#include "scheduler/workspace.h"

/* The loop, and the command around the work, are in the caller's cache. Asking for all their lines
 * at once takes the time of one miss. */
static struct assignment answer_call(uintptr_t word)
{
    enum { LINE_BYTES = 64, COMMAND_BYTES = 7 * LINE_BYTES };
    struct parallel_for *loop = (struct parallel_for *)(word & -(uintptr_t)LOOP_ALIGNMENT);
    for (size_t offset = 0; offset < offsetof(struct parallel_for, root); offset += LINE_BYTES)
        __builtin_prefetch((const char *)loop + offset);
    for (size_t offset = 0; offset < COMMAND_BYTES; offset += LINE_BYTES)
        __builtin_prefetch((const char *)loop->work + offset);
    return (struct assignment){.loop = loop, .role = word & ROLE_MASK};
}

/* Spins until there is an assignment, or returns false when the thread is to park. A watcher's time
 * is up only for a look, after which it spins on, watching or not. */
static bool spin(unsigned slot, struct assignment *assignment)
{
    uint64_t time_up = clock_nanoseconds() + spin_time();
    for (uint64_t next_look = 0;; cpu_relax()) {
        uintptr_t word = slot_word(slot);
        if (!(word & SLOT_AWAKE))
            return false;
        if (word > SLOT_FLAGS) {
            *assignment = answer_call(word);
            return true;
        }
        if (!clock_has_passed(next_look))
            continue;
        bool is_time_up = clock_has_passed(time_up);
        if (word & SLOT_WATCHING &&
            (is_time_up || (!(word & SLOT_TAKEN) && (!next_look || work_queue_has_stealable())))) {
            *assignment = work_queue_take(slot);
            if (assignment->job || assignment->loop)
                return true;
        }
        if (is_time_up && word != (SLOT_AWAKE | SLOT_WATCHING) &&
            slot_change(slot, word, word - SLOT_AWAKE))
            return false;
        if (work_queue_is_crowded(slot))
            thread_yield();
        uint64_t now = clock_nanoseconds();
        next_look = now + SLICE_TIME;
        time_up = is_time_up ? now + spin_time() : time_up;
    }
}

/* A chain gives way to the jobs for which the slot is watching. */
static bool may_go_on_with(const struct job *job, unsigned slot)
{
    uintptr_t word = slot_word(slot);
    return slot_held().slot == slot && thread_set_has(&job->team->threads, slot) &&
           word <= SLOT_AWAKE && slot_change(slot, word, SLOT_AWAKE | SLOT_TAKEN);
}

static void follow_chain(unsigned slot, struct assignment assignment)
{
    for (;;) {
        slot_hold((struct hold){slot, HOLD_WORKING});
        struct job *next = assignment_run(assignment, slot, true);
        if (!next)
            return;
        if (!may_go_on_with(next, slot)) {
            work_queue_add(next, NO_SLOT);
            return;
        }
        assignment = work_queue_begin(next, slot);
    }
}

void worker_run(unsigned slot)
{
    while (!slot_hold((struct hold){slot, HOLD_RESTING}))
        park(&(struct parking){0}, clock_nanoseconds() + LINGER_TIME);
    do {
        for (struct assignment assignment; spin(slot, &assignment);) {
            follow_chain(slot, assignment);
            if (slot_held().slot != slot)
                return;
        }
        workspace_trim(true);
    } while (worker_park(slot));
}
