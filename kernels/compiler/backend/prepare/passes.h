/* The passes that put a copy of each region in the form that widening likes best. One that takes a
 * flow gets each copy in turn, and may change its function in any way. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

bool copy_regions(struct kernel *kernel, struct region *region);
bool restore_quotients(struct kernel *kernel, const struct flow *flow);
bool narrow_addresses(struct kernel *kernel, const struct flow *flow);
bool add_prefetches(struct kernel *kernel, const struct flow *flow);
bool prefetch_streams(struct kernel *kernel, const struct flow *flow);
bool unroll_row_scans(struct kernel *kernel, const struct flow *flow);
bool split_crowded_loops(struct kernel *kernel, const struct flow *flow);
bool merge_subwords(struct kernel *kernel, const struct flow *flow);
bool find_dot_products(struct kernel *kernel, const struct flow *flow);
bool guard_trip_counts(struct kernel *kernel, const struct flow *flow);
/* This one runs on the item function, before it is cut into regions. */
bool prefetch_across_barriers(struct kernel *kernel);
