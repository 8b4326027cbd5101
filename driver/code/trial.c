#include "driver/code/trial.h"

#include <stdlib.h>

enum {
    WINNING_LEAD = 7,
    MOST_HEATS = 41,
    /* Shorter runs mostly show whose code was in the caches. */
    LEAST_NANOSECONDS = 10000,
};
/* The candidate loses a heat unless it takes less than this part of the time. */
static const double margin = 0.98;

#define TAKE(field) atomic_exchange_explicit(&(field), 0, memory_order_relaxed)
#define ADD(field, value)                                                                          \
    (atomic_fetch_add_explicit(&(field), value, memory_order_relaxed) + (value))

void trial_open(struct trial *trial)
{
    for (int side = 0; side < 2; side++)
        trial->nanoseconds[side] = trial->groups[side] = 0;
    trial->lead = 0;
    trial->heats = 0;
    trial->verdict = VERDICT_OPEN;
}

void trial_count(struct trial *trial, bool is_candidate, uint64_t groups, uint64_t nanoseconds)
{
    atomic_fetch_add_explicit(&trial->groups[is_candidate], groups, memory_order_relaxed);
    if (ADD(trial->nanoseconds[is_candidate], nanoseconds) < LEAST_NANOSECONDS ||
        trial->nanoseconds[!is_candidate] < LEAST_NANOSECONDS)
        return;
    double paces[2];
    for (int side = 0; side < 2; side++)
        paces[side] = (double)TAKE(trial->nanoseconds[side]) / (double)TAKE(trial->groups[side]);
    /* A candidate that is far behind makes each further heat costly. */
    int points = paces[1] < margin * paces[0] ? 1 : paces[1] > 3 * paces[0] ? -2 : -1;
    int lead = ADD(trial->lead, points);
    if (ADD(trial->heats, 1) >= MOST_HEATS || abs(lead) >= WINNING_LEAD)
        trial->verdict = lead > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
}
