/* A driver thread's life: wait for a turn, run it, and follow the chain of jobs behind it. */
#include "scheduler/pool/worker.h"

#include "base/os/clock.h"
#include "base/os/thread.h"
#include "scheduler/pool/launch.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/turn.h"
#include "scheduler/workspace.h"

/* Every thread that stops being busy or a watcher calls this: a job may have counted on it. */
static bool look_once(unsigned seat, uint64_t now, struct turn *turn)
{
    if (work_queue_is_empty())
        return false;
    enum look look = work_queue_take(seat, now, turn);
    if (look == LOOK_UNRIPE)
        seat_change(seat, SEAT_SPINNING, SEAT_WATCHING);
    return look == LOOK_TURN;
}

/* The launch, and the command around the work, are in the caller's cache. Asking for all their
 * lines at once takes the time of one miss. */
static struct turn answer_call(unsigned seat)
{
    enum { LINE_BYTES = 64, PREFETCHED_BYTES = 7 * LINE_BYTES };
    struct call call = seats[seat].call;
    for (size_t offset = 0; offset < PREFETCHED_BYTES; offset += LINE_BYTES)
        __builtin_prefetch((const char *)call.work + offset);
    for (size_t offset = 0; offset < offsetof(struct launch, spacing); offset += LINE_BYTES)
        __builtin_prefetch((const char *)call.launch + offset);
    atomic_store(&seats[seat].state, SEAT_BUSY);
    return (struct turn){.call = call};
}

/* A watcher whose time is up goes on if somebody has counted on it meanwhile, or else steps down to
 * spinning, and from there to parking. Returns whether the thread gets more time. */
static bool step_down(unsigned seat, unsigned state)
{
    unsigned lent = state & SEAT_LENT;
    if (state - lent == SEAT_SPINNING)
        seat_change(seat, state, SEAT_PARKED | lent);
    else if (atomic_exchange_explicit(&seats[seat].is_needed, false, memory_order_relaxed))
        return true;
    else
        seat_change(seat, state, SEAT_SPINNING | lent);
    return false;
}

/* Spins until there is a turn, or returns false when the seat's state says to park. */
static bool spin(unsigned seat, struct turn *turn)
{
    uint64_t now = clock_nanoseconds(), time_up = now + SPIN_TIME;
    /* A launch that this thread has just left is still in the queue. Looking now would only take
     * the queue's lines from the thread that is about to end it. */
    uint64_t next_look = work_queue_has_unclaimed() ? now : now + LOOK_TIME;
    bool owes_look = true;
    for (;; cpu_relax(), now = clock_nanoseconds()) {
        unsigned state = seat_state(seat), own = state & ~(unsigned)SEAT_LENT;
        if (own == SEAT_PARKED)
            return false;
        if (own == SEAT_CALLED) {
            *turn = answer_call(seat);
            return true;
        }
        if (now < next_look)
            continue;
        if ((owes_look || (state == SEAT_WATCHING && work_queue_has_ripe(now))) &&
            look_once(seat, now, turn))
            return true;
        owes_look = now >= time_up && own != SEAT_RESERVED;
        if (owes_look && step_down(seat, state))
            time_up = now + SPIN_TIME;
        if (work_queue_is_crowded(seat))
            thread_yield();
        next_look = now + LOOK_TIME;
    }
}

/* Returns false if the thread has lost its seat. */
static bool follow_chain(unsigned seat, struct turn turn)
{
    for (;;) {
        struct outcome outcome = turn_run(turn, seat);
        /* Before `done`: a host that it releases will submit again at once, and should find this
         * thread free instead of waking another. */
        if (seat_held() == seat)
            seat_rest(seat);
        struct job *next = outcome.job ? outcome.job->done(outcome.job, outcome.status) : NULL;
        bool has_seat = seat_held() == seat;
        if (!next)
            return has_seat;
        /* A chain gives way to jobs that were ready before. */
        if (!has_seat || work_queue_has_unclaimed() ||
            !thread_set_has(&next->team->threads, seat) || !seat_occupy(seat)) {
            work_queue_add(next, NO_SEAT);
            return has_seat;
        }
        turn = work_queue_begin(next, seat);
    }
}

void worker_run(unsigned seat)
{
    while (!seat_hold(seat, false))
        park(&(struct parking){0}, clock_nanoseconds() + UNTIMED_TIME);
    if (seat_state(seat) == SEAT_BUSY) /* as the thread that this one replaces left it */
        seat_rest(seat);
    do {
        for (struct turn turn; spin(seat, &turn);)
            if (!follow_chain(seat, turn))
                return;
        workspace_trim(true);
    } while (worker_park(seat));
}
