/* Finds the faster of two ways to run a kernel. They take turns on neighbouring groups of real
 * launches, until one has clearly won more often. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* All zero at first. Any thread that runs the kernel reads and writes the fields, in relaxed order:
 * a lost update costs only time. */
struct contest {
    atomic_int lead;   /* heats won by the rival, less those lost */
    atomic_uint heats; /* since the contest was last opened */
    atomic_uint launches;
    atomic_bool rival_won;
};

struct contestants {
    const char *kernel, *rival; /* for the log */
    /* Runs the groups from `first` up to `end`, and returns 0 on success. */
    int32_t (*run)(void *state, bool rival, uint64_t first, uint64_t end);
    void *state;
};

/* Runs each of the groups once, unless one fails. */
int32_t contest_run(struct contest *contest, const struct contestants *contestants, uint64_t first,
                    uint64_t end);
