/* The arithmetic of shares and chunks. */
#include "scheduler/chunk.h"

/* Chunks are at most this many indices per thread of the team: more threads contend more, so each
 * comes back less often. */
enum { EARLY_LIMIT = 256, LATE_LIMIT = 32 };

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t chunk_size(uint64_t remaining, unsigned threads)
{
    uint64_t early_limit = (uint64_t)EARLY_LIMIT * threads;
    if (remaining > early_limit * threads)
        return least(early_limit, (remaining - 1) / (2 * (uint64_t)threads) + 1);
    /* Half of a fair part: where cost falls along the range, as in a triangular loop, a whole one
     * would be twice the fair time. */
    uint64_t parts = 2 * (uint64_t)threads;
    return least((uint64_t)LATE_LIMIT * threads, (remaining + parts - 1) / parts);
}

void deal_cut(const struct deal *deal, uint64_t count)
{
    uint64_t length = count / deal->share_count, longer_count = count % deal->share_count, end = 0;
    for (unsigned i = 0; i < deal->share_count; i++) {
        atomic_init(&deal->shares[i].next, end);
        end += length + (i < longer_count);
        deal->shares[i].end = end;
    }
}

bool deal_take(const struct deal *deal, struct share *share, struct chunk *chunk)
{
    uint64_t next = atomic_load_explicit(&share->next, memory_order_relaxed);
    if (next >= share->end)
        return false;
    /* Shares empty at about the same pace, so this one stands for all. */
    uint64_t size = chunk_size((share->end - next) * deal->share_count, deal->thread_count);
    if (size < deal->least_chunk)
        size = deal->least_chunk;
    chunk->first = atomic_fetch_add_explicit(&share->next, size, memory_order_relaxed);
    chunk->end = least(chunk->first + size, share->end);
    return chunk->first < chunk->end;
}

bool deal_take_rest(struct share *share, struct chunk *chunk)
{
    chunk->first = atomic_exchange_explicit(&share->next, share->end, memory_order_relaxed);
    chunk->end = share->end;
    return chunk->first < chunk->end;
}
