/* A driver thread's life: wait for a turn, run it, and follow the chain of jobs behind it. */
#include "scheduler/pool/worker.h"

#include "base/clock.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/turn.h"
#include "scheduler/workspace.h"

#include <sched.h>

static _Thread_local unsigned own_seat = NO_SEAT;

unsigned worker_seat(void)
{
    return own_seat;
}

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

/* Spins until there is a turn, or returns false when the seat's state says to park. */
static bool spin(unsigned seat, struct turn *turn)
{
    uint64_t now = clock_nanoseconds(), next_look = now + LOOK_TIME, time_up = now + SPIN_TIME;
    if (seat_is_free(seat_state(seat)) && look_once(seat, now, turn))
        return true;
    for (;; cpu_relax()) {
        unsigned state = seat_state(seat), lent = state & SEAT_LENT, own = state - lent;
        if (own == SEAT_PARKED)
            return false;
        if (own == SEAT_CALLED) {
            *turn = (struct turn){.call = seats[seat].call};
            atomic_store(&seats[seat].state, SEAT_BUSY);
            return true;
        }
        now = clock_nanoseconds();
        if (now < next_look)
            continue;
        if (state == SEAT_WATCHING && work_queue_has_ripe(now) &&
            work_queue_take(seat, now, turn) == LOOK_TURN)
            return true;
        if (now < time_up || own == SEAT_RESERVED) {
            if (work_queue_is_crowded(seat))
                sched_yield();
            next_look = now + LOOK_TIME;
        } else if (own == SEAT_SPINNING) {
            seat_change(seat, state, SEAT_PARKED | lent);
        } else if (atomic_exchange_explicit(&seats[seat].is_needed, false, memory_order_relaxed)) {
            time_up = now + SPIN_TIME;
        } else if (seat_change(seat, state, SEAT_SPINNING | lent) && look_once(seat, now, turn)) {
            return true;
        }
    }
}

static void follow_chain(unsigned seat, struct turn turn)
{
    for (;;) {
        struct outcome outcome = turn_run(turn, seat);
        /* Before `done`: a host that it releases will submit again at once, and should find this
         * thread free instead of waking another. */
        seat_rest(seat);
        struct job *next = outcome.job ? outcome.job->done(outcome.job, outcome.status) : NULL;
        if (!next)
            return;
        /* A chain gives way to jobs that were ready before. */
        if (work_queue_has_unclaimed() || !thread_set_has(&next->team->threads, seat) ||
            !seat_occupy(seat)) {
            work_queue_add(next, NO_SEAT);
            return;
        }
        turn = work_queue_begin(next, seat);
    }
}

void worker_run(unsigned seat)
{
    own_seat = seat;
    do {
        struct turn turn;
        while (spin(seat, &turn))
            follow_chain(seat, turn);
        workspace_trim();
    } while (worker_park(seat));
}
