/* How a job's indices are distributed among threads.
 *
 * The indices are cut into equal ranges, one for each thread of the plan. A thread takes chunks
 * from its own range, which shrink as that runs out, as in guided self-scheduling (Polychronopoulos
 * and Kuck 1987). Then it steals half of another range and makes that its own (Hendler and Shavit
 * 2002). So in a repeated job each thread finds its data in its cache and on its NUMA node.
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

struct distribution {
    const struct placement *placement;
    /* For each thread of the placement: its range, and a notice of whether that may be long, short
     * or empty, so that a few lines tell if any is left. Only the owner writes that; release. */
    struct range *ranges;
    _Atomic uint64_t *notices;
    uint64_t grain; /* indices in each but the last */
    uint32_t grain_count;
    uint64_t short_count;      /* the most indices of a short range */
    unsigned thread_count;     /* of the team */
    struct thread_set planned; /* start with a range; those of others are valid once noticed */
};

/* One thread's view. */
struct cursor {
    unsigned thread;
    uint32_t least, limit; /* of a chunk's size; the limit wins */
    uint32_t patience;     /* nanoseconds for which it leaves a range to that one's neighbours */
    uint32_t notice;       /* its own, as it stands */
    bool may_keep;         /* it may steal more than a chunk, and put the rest in its range */
};

/* The size of the next chunk of a range that has `remaining` indices, in a team of `threads`. */
uint64_t chunk_size(uint64_t remaining, unsigned threads);

/* Cuts the indices below `count` among the planned threads, which are no more than the indices. */
void distribution_init(struct distribution *distribution, uint64_t count);

/* Both miss grains that a thief has taken and not yet put in its range. */
bool distribution_has_grains(const struct distribution *distribution);
bool distribution_next(const struct distribution *distribution, struct cursor *cursor,
                       struct chunk *chunk);
