/* How the driver cuts a range into groups when the choice is its own. Both are pure functions that
 * read range->global_size, which has no zero, and write range->local_size. */
#pragma once

#include "weft/abi.h"

#include <stdbool.h>

/* For a kernel that cannot observe its groups. Those at the range's edges may be smaller. */
void local_size_for_code(struct weft_range *range, const struct weft_code *code, unsigned threads);

/* For a kernel that can, launched with no local size. */
void local_size_for_application(struct weft_range *range, uint64_t most_items, bool must_divide,
                                unsigned threads);

/* For the same kind of kernel as local_size_for_code(), before its code is made: if a large range
 * has short rows, picks groups of whole rows, so that the compiler can fit its tiles to them. */
bool local_size_for_short_rows(struct weft_range *range);
