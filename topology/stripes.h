/* The policy that places memory on NUMA nodes. It looks at nothing but its arguments.
 *
 * A launch gives its threads equal, consecutive parts of the range, and most kernels walk their
 * buffers in step with the range. So memory is cut into one stripe for each node, as long as that
 * node's part of the threads. */
#pragma once

#include "topology/thread_set.h"
#include "topology/topology.h"

/* Stripes meet on multiples of this, so that no huge page is split. */
enum { STRIPE_UNIT = 2 << 20 };

/* The offsets from `first` up to `end` of a mapping. */
struct stripe {
    size_t first, end;
    int node; /* the system's number, or NO_NODE */
};

/* On how many nodes the threads are sure to run. It is 0 if there is nothing to decide: where all
 * of the driver's threads are on one node, or these are not pinned. */
unsigned nodes_to_fill(const struct placement *placement, const struct thread_set *threads);

/* Cuts the offsets from `first` up to `end` for the threads, and returns how many stripes it has
 * put in `stripes`, which has room for nodes_to_fill. With none, the first touch decides. */
unsigned cut_stripes(const struct placement *placement, const struct thread_set *threads,
                     size_t first, size_t end, struct stripe *stripes);
