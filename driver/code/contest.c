/* A sign test on pairs of timings, which a thread that is descheduled for a while cannot upset. */
#include "driver/code/contest.h"

#include "base/log.h"
#include "base/os/clock.h"

#include <stdlib.h>

enum {
    WINNING_LEAD = 6,
    MOST_HEATS = 32,
    HEATS_PER_CHUNK = 8,
    /* Shorter runs mostly show whose code was in the caches. */
    LEAST_NANOSECONDS = 4000,
    /* A kernel's data may change, as from one level of a search to the next. */
    LAUNCHES_PER_CONTEST = 128,
};

#define LOAD(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define STORE(field, value) atomic_store_explicit(&(field), value, memory_order_relaxed)
#define ADD(field, value)                                                                          \
    (atomic_fetch_add_explicit(&(field), value, memory_order_relaxed) + (value))

static void score(struct contest *contest, const struct contestants *contestants,
                  const uint64_t nanoseconds[2])
{
    bool counts = nanoseconds[0] >= LEAST_NANOSECONDS && nanoseconds[1] >= LEAST_NANOSECONDS;
    int point = !counts ? 0 : nanoseconds[1] < nanoseconds[0] ? 1 : -1;
    int lead = ADD(contest->lead, point);
    if (ADD(contest->heats, 1) < MOST_HEATS && abs(lead) < WINNING_LEAD)
        return;
    STORE(contest->heats, MOST_HEATS);
    if (lead &&
        atomic_exchange_explicit(&contest->rival_won, lead > 0, memory_order_relaxed) != (lead > 0))
        log_message(LOG_VECTORIZER, "%s: timing %s %s", contestants->kernel,
                    lead > 0 ? "favours" : "no longer favours", contestants->rival);
}

/* Each side runs `count` groups, and they take turns to go first. */
static int32_t run_heat(struct contest *contest, const struct contestants *contestants,
                        uint64_t first, uint64_t count)
{
    uint64_t nanoseconds[2];
    bool rival = LOAD(contest->heats) % 2;
    for (int turn = 0; turn < 2; turn++, first += count, rival = !rival) {
        uint64_t start = clock_nanoseconds();
        int32_t status = contestants->run(contestants->state, rival, first, first + count);
        if (status)
            return status;
        nanoseconds[rival] = clock_nanoseconds() - start;
    }
    score(contest, contestants, nanoseconds);
    return 0;
}

int32_t contest_run(struct contest *contest, const struct contestants *contestants, uint64_t first,
                    uint64_t end)
{
    if (first == 0 && ADD(contest->launches, 1) % LAUNCHES_PER_CONTEST == 0) {
        STORE(contest->lead, 0);
        STORE(contest->heats, 0);
    }
    uint64_t count = (end - first - 1) / HEATS_PER_CHUNK / 2 + 1;
    for (; LOAD(contest->heats) < MOST_HEATS && end - first >= 2 * count; first += 2 * count) {
        int32_t status = run_heat(contest, contestants, first, count);
        if (status)
            return status;
    }
    return first < end ? contestants->run(contestants->state, LOAD(contest->rival_won), first, end)
                       : 0;
}
