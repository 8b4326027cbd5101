/* The arithmetic of ranges and chunks. */
#include "scheduler/chunk.h"

/* Chunks are at most this many indices per thread of the team: more threads contend more, so each
 * comes back less often. */
enum { EARLY_LIMIT = 256, LATE_LIMIT = 32 };

uint64_t chunk_size(uint64_t remaining, unsigned threads)
{
    bool is_early = remaining > (uint64_t)EARLY_LIMIT * threads * threads;
    uint64_t limit = (uint64_t)(is_early ? EARLY_LIMIT : LATE_LIMIT) * threads;
    /* Half of a fair part: where cost falls along the indices, as in a triangular loop, a whole one
     * would be twice the fair time. */
    uint64_t parts = 2 * (uint64_t)threads;
    return remaining >= limit * parts ? limit : (remaining + parts - 1) / parts;
}

void distribution_init(struct distribution *distribution, uint64_t count)
{
    uint64_t length = count / distribution->range_count,
             longer_count = count % distribution->range_count, end = 0;
    for (unsigned i = 0; i < distribution->range_count; i++) {
        atomic_init(&distribution->ranges[i].next, end);
        end += length + (i < longer_count);
        distribution->ranges[i].end = end;
    }
    atomic_init(&distribution->open_ranges, distribution->range_count);
}

static struct chunk take(const struct distribution *distribution, struct range *range,
                         unsigned open_ranges)
{
    uint64_t first = atomic_load_explicit(&range->next, memory_order_relaxed);
    if (first >= range->end)
        return (struct chunk){0};
    /* Ranges empty at about the same pace, so this one stands for all that are open. */
    uint64_t size = chunk_size((range->end - first) * open_ranges, distribution->thread_count);
    if (size < distribution->least_chunk)
        size = distribution->least_chunk;
    first = atomic_fetch_add_explicit(&range->next, size, memory_order_relaxed);
    return (struct chunk){first, first + size < range->end ? first + size : range->end};
}

static struct chunk take_rest(struct range *range)
{
    return (struct chunk){atomic_exchange_explicit(&range->next, range->end, memory_order_relaxed),
                          range->end};
}

bool distribution_next(struct distribution *distribution, struct cursor *cursor, bool is_dropping,
                       struct chunk *chunk)
{
    for (; cursor->ranges_left > 0; cursor->ranges_left--) {
        unsigned open_ranges =
            atomic_load_explicit(&distribution->open_ranges, memory_order_relaxed);
        if (open_ranges == 0)
            break;
        struct range *range = &distribution->ranges[cursor->range];
        *chunk = is_dropping ? take_rest(range) : take(distribution, range, open_ranges);
        if (chunk->first < chunk->end) {
            if (chunk->end == range->end)
                atomic_fetch_sub_explicit(&distribution->open_ranges, 1, memory_order_relaxed);
            return true;
        }
        cursor->range = (cursor->range + 1) % distribution->range_count;
    }
    return false;
}
