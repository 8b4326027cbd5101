/* The arithmetic of shares and chunks. */
#include "scheduler/chunk.h"

/* Chunks are at most this many indices per thread of the team: more threads contend more, so each
 * comes back less often. */
enum { EARLY_LIMIT = 256, LATE_LIMIT = 32 };

uint64_t chunk_size(uint64_t remaining, unsigned threads)
{
    bool is_early = remaining > (uint64_t)EARLY_LIMIT * threads * threads;
    uint64_t limit = (uint64_t)(is_early ? EARLY_LIMIT : LATE_LIMIT) * threads;
    /* Half of a fair part: where cost falls along the range, as in a triangular loop, a whole one
     * would be twice the fair time. */
    uint64_t parts = 2 * (uint64_t)threads;
    return remaining >= limit * parts ? limit : (remaining + parts - 1) / parts;
}

void deal_cut(struct deal *deal, uint64_t count)
{
    uint64_t length = count / deal->share_count, longer_count = count % deal->share_count, end = 0;
    for (unsigned i = 0; i < deal->share_count; i++) {
        atomic_init(&deal->shares[i].next, end);
        end += length + (i < longer_count);
        deal->shares[i].end = end;
    }
    atomic_init(&deal->open_shares, deal->share_count);
}

static struct chunk take(const struct deal *deal, struct share *share, unsigned open_shares)
{
    uint64_t first = atomic_load_explicit(&share->next, memory_order_relaxed);
    if (first >= share->end)
        return (struct chunk){0};
    /* Shares empty at about the same pace, so this one stands for all that are open. */
    uint64_t size = chunk_size((share->end - first) * open_shares, deal->thread_count);
    if (size < deal->least_chunk)
        size = deal->least_chunk;
    first = atomic_fetch_add_explicit(&share->next, size, memory_order_relaxed);
    return (struct chunk){first, first + size < share->end ? first + size : share->end};
}

static struct chunk take_rest(struct share *share)
{
    return (struct chunk){atomic_exchange_explicit(&share->next, share->end, memory_order_relaxed),
                          share->end};
}

bool deal_next(struct deal *deal, struct route *route, bool is_dropping, struct chunk *chunk)
{
    for (; route->shares_left > 0; route->shares_left--) {
        unsigned open_shares = atomic_load_explicit(&deal->open_shares, memory_order_relaxed);
        if (open_shares == 0)
            break;
        struct share *share = &deal->shares[route->share];
        *chunk = is_dropping ? take_rest(share) : take(deal, share, open_shares);
        if (chunk->first < chunk->end) {
            if (chunk->end == share->end)
                atomic_fetch_sub_explicit(&deal->open_shares, 1, memory_order_relaxed);
            return true;
        }
        route->share = (route->share + 1) % deal->share_count;
    }
    return false;
}
