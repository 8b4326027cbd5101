/* A sign test on pairs of timings, which a thread that is descheduled for a while cannot upset. */
#include "driver/code/trial.h"

#include "base/log.h"
#include "base/os/clock.h"

#include <stdlib.h>

enum {
    WINNING_LEAD = 6,
    MOST_ROUNDS = 32,
    ROUNDS_PER_CHUNK = 8,
    /* Shorter runs mostly show whose code was in the caches. */
    LEAST_NANOSECONDS = 4000,
    /* A kernel's data may change, as from one level of a search to the next. */
    LAUNCHES_PER_TRIAL = 128,
};

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define ADD(field, value)                                                                          \
    (atomic_fetch_add_explicit(&(field), value, memory_order_relaxed) + (value))

static void score(struct trial *trial, const struct trial_sides *trial_sides,
                  const uint64_t nanoseconds[2])
{
    bool counts = nanoseconds[0] >= LEAST_NANOSECONDS && nanoseconds[1] >= LEAST_NANOSECONDS;
    int point = !counts ? 0 : nanoseconds[1] < nanoseconds[0] ? 1 : -1;
    int lead = ADD(trial->lead, point);
    if (ADD(trial->rounds, 1) < MOST_ROUNDS && abs(lead) < WINNING_LEAD)
        return;
    STORE(trial->rounds, MOST_ROUNDS);
    if (lead && atomic_exchange_explicit(&trial->candidate_won, lead > 0, memory_order_relaxed) !=
                    (lead > 0))
        log_message(LOG_VECTORIZER, "%s: timing %s %s", trial_sides->kernel,
                    lead > 0 ? "favours" : "no longer favours", trial_sides->candidate);
}

/* Each side runs `count` groups, and they alternate in going first. */
static int32_t run_round(struct trial *trial, const struct trial_sides *trial_sides, uint64_t first,
                         uint64_t count)
{
    uint64_t nanoseconds[2];
    bool candidate = LOAD(trial->rounds) % 2;
    for (int side = 0; side < 2; side++, first += count, candidate = !candidate) {
        uint64_t start = clock_nanoseconds();
        int32_t status = trial_sides->run(trial_sides->state, candidate, first, first + count);
        if (status)
            return status;
        nanoseconds[candidate] = clock_nanoseconds() - start;
    }
    score(trial, trial_sides, nanoseconds);
    return 0;
}

int32_t trial_run(struct trial *trial, const struct trial_sides *trial_sides, uint64_t first,
                  uint64_t end)
{
    if (first == 0 && ADD(trial->launches, 1) % LAUNCHES_PER_TRIAL == 0) {
        STORE(trial->lead, 0);
        STORE(trial->rounds, 0);
    }
    uint64_t count = (end - first - 1) / ROUNDS_PER_CHUNK / 2 + 1;
    for (; LOAD(trial->rounds) < MOST_ROUNDS && end - first >= 2 * count; first += 2 * count) {
        int32_t status = run_round(trial, trial_sides, first, count);
        if (status)
            return status;
    }
    return first < end
               ? trial_sides->run(trial_sides->state, LOAD(trial->candidate_won), first, end)
               : 0;
}
