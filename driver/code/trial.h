/* Finds whether a candidate is faster than the best version so far. They run pieces of real
 * launches by lot, and a sign test on their times for each group decides. A thread that is
 * descheduled for a while cannot upset that. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum verdict { VERDICT_OPEN, VERDICT_SLOWER, VERDICT_FASTER };

/* The few threads that sample a launch read and write the fields, in relaxed order: a lost update
 * costs only time. */
struct trial {
    _Atomic uint64_t nanoseconds[2], groups[2]; /* of the best and the candidate, in this heat */
    atomic_int lead;                            /* heats won by the candidate, less those lost */
    atomic_uint heats;
    _Atomic enum verdict verdict;
};

void trial_open(struct trial *trial);
/* Counts a piece that one side has run. */
void trial_count(struct trial *trial, bool is_candidate, uint64_t groups, uint64_t nanoseconds);

static inline enum verdict trial_verdict(const struct trial *trial)
{
    return atomic_load_explicit(&trial->verdict, memory_order_relaxed);
}
