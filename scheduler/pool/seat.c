/* The moves of a seat's state. */
#include "scheduler/pool/seat.h"

#include "base/os/thread.h"

struct seat seats[MOST_THREADS];

THREAD_VARIABLE(held_seat, NULL) /* 2 * (seat + 1) + is_host */

unsigned seat_held(void)
{
    uintptr_t word = (uintptr_t)thread_get(&held_seat);
    return word ? (unsigned)word / 2 - 1 : NO_SEAT;
}

bool seat_is_held_by_host(void)
{
    return (uintptr_t)thread_get(&held_seat) % 2;
}

bool seat_hold(unsigned seat, bool is_host)
{
    uintptr_t word = seat == NO_SEAT ? 0 : 2 * (seat + 1) + is_host;
    return thread_set(&held_seat, (void *)word);
}

void alarms_ring(const struct alarms *alarms)
{
    for (unsigned i = 0; i < alarms->count; i++)
        unpark(&seats[alarms->seats[i]].parking);
}

/* Gives a free seat the state `(state & kept) | added`. */
static bool take_free(unsigned seat, unsigned kept, unsigned added, struct alarms *alarms)
{
    unsigned state = seat_state(seat);
    do {
        if (!seat_is_free(state))
            return false;
    } while (!atomic_compare_exchange_weak(&seats[seat].state, &state, (state & kept) | added));
    if (!alarms || state != SEAT_PARKED)
        return true;
    if (alarms->count < MOST_THREADS)
        alarms->seats[alarms->count++] = (uint16_t)seat;
    else
        unpark(&seats[seat].parking);
    return true;
}

bool seat_reserve(unsigned seat, struct alarms *alarms)
{
    return take_free(seat, 0, SEAT_RESERVED, alarms);
}

bool seat_watch(unsigned seat, struct alarms *alarms)
{
    /* Mostly there is nothing to write, and the line stays in both caches. */
    if (seat_state(seat) != SEAT_WATCHING)
        return take_free(seat, 0, SEAT_WATCHING, alarms);
    if (!atomic_load_explicit(&seats[seat].is_needed, memory_order_relaxed))
        atomic_store_explicit(&seats[seat].is_needed, true, memory_order_relaxed);
    return true;
}

bool seat_occupy(unsigned seat)
{
    return take_free(seat, 0, SEAT_BUSY, NULL);
}

bool seat_lend(unsigned seat)
{
    return take_free(seat, ~0U, SEAT_LENT, NULL);
}

void seat_call(unsigned seat, struct call call)
{
    seats[seat].call = call;
    atomic_store(&seats[seat].state, SEAT_CALLED);
}

void seat_rest(unsigned seat)
{
    atomic_store(&seats[seat].state, SEAT_SPINNING);
}

void seat_return(unsigned seat)
{
    atomic_fetch_and(&seats[seat].state, ~(unsigned)SEAT_LENT);
}

void seat_dismiss(unsigned seat)
{
    unsigned state = seat_state(seat);
    if (state == SEAT_SPINNING || state == SEAT_WATCHING)
        seat_change(seat, state, SEAT_PARKED);
}
