/* Where an index follows from the local ids alone, the distances between its lanes are known at
 * compile time. A gather is then a few short loads and one shuffle. */
#pragma once

#include "kernels/compiler/backend/analysis/shapes.h"

/* In elements, from the first field of a register's first lane. */
struct fixed_pattern {
    unsigned window_count, window_length;
    int starts[MOST_WIDTH];
    int picks[MOST_WIDTH]; /* for each field, each lane's place in the windows, laid end to end */
};

/* NULL unless a 32-bit offset has the same pattern in each register of the group, and that
 * saves loads. `known` may start
 * empty, and keeps what is found out. */
const struct fixed_pattern *find_fixed_pattern(const struct shapes *shapes, struct map *known,
                                               LLVMValueRef offset, unsigned bytes,
                                               unsigned fields);
