/* Some kernels come with scalar and vector code, because which is faster depends on their data. The
 * two take turns on neighbouring groups of real launches until one has clearly won more often. */
#pragma once

#include "weft/abi.h"

#include <stdatomic.h>

/* All zero at first. Any thread that runs the kernel reads and writes the fields, in relaxed order:
 * a lost update costs only time. */
struct contest {
    atomic_int lead;   /* heats won by the rival code, less those lost */
    atomic_uint heats; /* since the contest was last opened */
    atomic_uint launches;
    atomic_bool rival_won;
};

struct group_runner {
    const char *name;
    weft_work_group_function *run;
    const void *arguments;
    const struct weft_range *range;
    struct weft_context context;
};

/* Runs each group from `first` up to `end` once, and returns as a work-group function does. */
int32_t contest_run(struct contest *contest, struct group_runner *runner, uint64_t first,
                    uint64_t end);
