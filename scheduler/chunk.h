/* How a job's indices are distributed among threads.
 *
 * The indices are cut into equal ranges, one for each thread of the plan. A thread takes chunks
 * from its own range, which shrink as that runs out, as in guided self-scheduling (Polychronopoulos
 * and Kuck 1987). Then it steals half of the longest range and makes that its own (Hendler and
 * Shavit 2002), on its NUMA node as long as that has any. So a range's cache line has few writers,
 * and in a repeated job each thread finds its data in its cache and on its node.
 *
 * Ranges count grains, so that both ends fit one word. A grain is one index unless there are more
 * than MOST_GRAINS. */
#pragma once

#include "base/cpu.h"
#include "topology/thread_set.h"
#include "topology/topology.h"

#include <stdatomic.h>

enum { MOST_GRAINS = 1 << 20 };

struct chunk {
    uint32_t first, end;
};

/* A struct chunk in one word. Any thread takes from its front by adding, which may pass its end,
 * and only the owner refills it; relaxed. */
struct range {
    _Atomic uint64_t word;
    char spacing[CACHE_LINE_SPACING - sizeof(uint64_t)];
};

/* For each thread of a cluster, a notice of how many bits its range's length has at most. A thief
 * reads a few of these lines instead of all ranges. Only the owner writes one, with release order.
 */
struct board {
    _Atomic uint8_t magnitudes[CACHE_LINE_SPACING];
};

struct distribution {
    const struct placement *placement;
    struct range *ranges; /* for each thread of the placement */
    struct board *boards; /* for each cluster */
    uint64_t grain;       /* indices in each but the last */
    uint32_t grain_count;
    unsigned thread_count; /* of the team */
};

/* One thread's view. */
struct cursor {
    unsigned thread;
    uint32_t least, limit; /* of a chunk's size; the limit wins */
    uint8_t magnitude;     /* of its last notice; UINT8_MAX at first */
    bool may_keep;         /* it may steal more than a chunk, and put the rest in its range */
    bool is_dropping;      /* it takes whole ranges */
};

/* The size of the next chunk of a range that has `remaining` indices, in a team of `threads`. */
uint64_t chunk_size(uint64_t remaining, unsigned threads);

/* Cuts the indices below `count` into ranges for `threads`, which are no more than the indices. The
 * other threads have no range, and must not take part, until distribution_widen. */
void distribution_init(struct distribution *distribution, uint64_t count,
                       const struct thread_set *threads);
void distribution_widen(struct distribution *distribution, const struct thread_set *threads);

/* Both miss grains that a thief has taken and not yet put in its range. */
bool distribution_has_grains(const struct distribution *distribution, unsigned thread);
bool distribution_next(const struct distribution *distribution, struct cursor *cursor,
                       struct chunk *chunk);
