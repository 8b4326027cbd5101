/* How the driver cuts a range into groups when the choice is its own. Both are pure functions that
 * read range->global_size, which has no zero, and write range->local_size. */
#pragma once

#include "weft/abi.h"

#include <stdbool.h>

/* Picks groups for a kernel that cannot observe them. Those at the range's edges may be smaller. */
void local_size_for_code(struct weft_range *range, const struct weft_code *code, unsigned threads);

/* Picks groups for a kernel that can observe them, and is launched with no local size. */
void local_size_for_application(struct weft_range *range, uint64_t most_items, bool must_divide,
                                unsigned threads);

/* Picks groups of whole rows if a large range has short rows, so that the compiler can fit its
 * tiles to them. The kernel cannot observe its groups, and has no code yet. */
bool local_size_for_short_rows(struct weft_range *range);
/* Makes a range of one dimension and whole groups into one with a row for each group, and groups
 * of several rows. Returns false, and changes nothing, for any other range. */
bool local_size_for_group_rows(struct weft_range *range, unsigned threads);
/* Gives each work-item a group of its own, if there is a thread for each. Otherwise returns false.
 */
bool local_size_for_few_items(struct weft_range *range, unsigned threads);
