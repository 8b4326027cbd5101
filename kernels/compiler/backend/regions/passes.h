/* From the item function to regions, which a whole group runs one after another. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

bool interleave_private_arrays(struct kernel *kernel);
bool place_private_memory(struct kernel *kernel);
bool split_barrier_inductions(struct kernel *kernel);
bool close_barrier_loops(struct kernel *kernel);
bool cut_at_barriers(struct kernel *kernel);
bool make_regions(struct kernel *kernel);
bool mark_yields(struct kernel *kernel, struct region *region);
bool split_inductions(struct kernel *kernel, const struct flow *flow);
