/* How a range of indices is dealt to threads.
 *
 * The range is cut into equal shares, one for each thread. A thread takes chunks from its own share
 * until that is empty, and then from its neighbours'. So dealing mostly stays in one cache line per
 * thread, and in a repeated launch each thread finds its data still in its cache. Chunks shrink as
 * the work runs out, as in guided self-scheduling (Polychronopoulos and Kuck 1987), so that uneven
 * indices balance. */
#pragma once

#include "base/cpu.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct chunk {
    uint64_t first, end;
};

struct share {
    _Atomic uint64_t next; /* any thread adds to it, relaxed; it may pass `end` */
    uint64_t end;
    char spacing[CACHE_LINE_SPACING - 2 * sizeof(uint64_t)];
};

struct deal {
    unsigned thread_count;
    unsigned share_count; /* no more than there are indices */
    uint64_t least_chunk; /* a smaller one would not pay for its dealing */
    struct share *shares;
    atomic_uint open_shares; /* whoever takes a share's last index subtracts it, relaxed */
};

/* One thread's way through the shares. It starts at its own, with all of them left. */
struct route {
    unsigned share;
    unsigned shares_left;
};

/* The size of the next chunk when `remaining` indices are left for `threads` threads. */
uint64_t chunk_size(uint64_t remaining, unsigned threads);

/* Cuts the indices below `count` into the deal's shares. */
void deal_cut(struct deal *deal, uint64_t count);

/* Takes a chunk, mostly with one atomic operation, or returns false if none is left. `is_dropping`
 * takes a share's whole rest. */
bool deal_next(struct deal *deal, struct route *route, bool is_dropping, struct chunk *chunk);
