/* Finds the faster of two ways to run a kernel. The two alternate on neighbouring groups of real
 * launches, until one has clearly won more often. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero at first. Any thread that runs the kernel reads and writes the fields, in relaxed order:
 * a lost update costs only time. */
struct trial {
    atomic_int lead;    /* rounds won by the candidate, less those lost */
    atomic_uint rounds; /* since the trial was last opened */
    atomic_uint launches;
    atomic_bool candidate_won;
};

struct trial_sides {
    const char *kernel, *candidate; /* for the log */
    /* Runs the groups from `first` up to `end`, and returns 0 on success. */
    int32_t (*run)(void *state, bool candidate, uint64_t first, uint64_t end);
    void *state;
};

/* Runs each of the groups once, unless one fails. */
int32_t trial_run(struct trial *trial, const struct trial_sides *trial_sides, uint64_t first,
                  uint64_t end);
