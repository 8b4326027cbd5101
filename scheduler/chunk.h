/* How a job's indices are distributed among threads.
 *
 * The indices are cut into equal ranges, one for each thread. A thread takes chunks from its own
 * range until that is empty, and then steals from its neighbours'. So taking a chunk mostly stays
 * in one cache line per thread, and in a repeated job each thread finds its data still in its
 * cache. Chunks shrink as the work runs out, as in guided self-scheduling (Polychronopoulos and
 * Kuck 1987), so that uneven indices balance. */
#pragma once

#include "base/cpu.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct chunk {
    uint64_t first, end;
};

struct range {
    _Atomic uint64_t next; /* any thread adds to it, relaxed; it may pass `end` */
    uint64_t end;
    char spacing[CACHE_LINE_SPACING - 2 * sizeof(uint64_t)];
};

struct distribution {
    unsigned thread_count;
    unsigned range_count; /* no more than there are indices */
    uint64_t least_chunk; /* a smaller one would not pay for taking it */
    struct range *ranges;
    atomic_uint open_ranges; /* whoever takes a range's last index subtracts it, relaxed */
};

/* One thread's way through the ranges. It starts at its own, with all of them left. */
struct cursor {
    unsigned range;
    unsigned ranges_left;
};

/* The size of the next chunk when `remaining` indices are left for `threads` threads. */
uint64_t chunk_size(uint64_t remaining, unsigned threads);

/* Cuts the indices below `count` into the ranges. */
void distribution_init(struct distribution *distribution, uint64_t count);

/* Takes a chunk, mostly with one atomic operation, or returns false if none is left. `is_dropping`
 * takes a range's whole rest. */
bool distribution_next(struct distribution *distribution, struct cursor *cursor, bool is_dropping,
                       struct chunk *chunk);
