/* The arithmetic of ranges and chunks, and the choice of a victim. */
#include "scheduler/chunk.h"

/* Chunks are at most this many indices per thread of the team: more threads contend more, so each
 * comes back less often. */
enum { EARLY_LIMIT = 256, LATE_LIMIT = 32 };

uint64_t chunk_size(uint64_t remaining, unsigned threads)
{
    bool is_early = remaining > (uint64_t)EARLY_LIMIT * threads;
    uint64_t limit = (uint64_t)(is_early ? EARLY_LIMIT : LATE_LIMIT) * threads;
    /* The more ranges there are, the further the dearest one is above the mean. A few threads take
     * quarters, and 128 take eighths. */
    uint64_t parts = 32U - (unsigned)__builtin_clz(threads | 8);
    return remaining >= limit * parts ? limit : (remaining + parts - 1) / parts;
}

static uint64_t pack(uint64_t first, uint64_t end)
{
    return first | end << 32;
}

static uint32_t length_of(uint64_t range)
{
    return range >> 32 > (uint32_t)range ? (uint32_t)(range >> 32) - (uint32_t)range : 0;
}

static uint32_t length_now(const struct distribution *distribution, unsigned thread)
{
    return length_of(
        atomic_load_explicit(&distribution->ranges[thread].word, memory_order_relaxed));
}

static uint8_t magnitude_of(uint32_t length)
{
    return length ? (uint8_t)(32 - __builtin_clz(length)) : 0;
}

static _Atomic uint8_t *notice_of(const struct distribution *distribution, unsigned thread)
{
    unsigned cluster = distribution->placement->clusters[thread];
    return &distribution->boards[cluster]
                .magnitudes[thread - distribution->placement->cluster_starts[cluster]];
}

void distribution_init(struct distribution *distribution, uint64_t count,
                       const struct thread_set *threads)
{
    distribution->grain = (count - 1) / MOST_GRAINS + 1;
    distribution->grain_count = (uint32_t)((count - 1) / distribution->grain + 1);
    uint32_t first = 0, ranges_left = thread_set_count(threads);
    for (unsigned thread = 0; thread < distribution->placement->thread_count; thread++) {
        uint32_t length = 0;
        if (thread_set_has(threads, thread)) {
            length = (distribution->grain_count - first - 1) / ranges_left-- + 1;
            atomic_init(&distribution->ranges[thread].word, pack(first, first + length));
        }
        atomic_init(notice_of(distribution, thread), magnitude_of(length));
        first += length;
    }
}

void distribution_widen(struct distribution *distribution, const struct thread_set *threads)
{
    for (unsigned thread = 0; thread < distribution->placement->thread_count; thread++)
        if (!thread_set_has(threads, thread))
            atomic_init(&distribution->ranges[thread].word, 0);
}

static uint32_t grains_to_run(const struct distribution *distribution, const struct cursor *cursor,
                              uint32_t length)
{
    if (cursor->is_dropping || length <= 1)
        return length;
    uint64_t size = chunk_size((length - 1) * distribution->grain + 1, distribution->thread_count);
    size = distribution->grain == 1 ? size : (size - 1) / distribution->grain + 1;
    size = size > cursor->least ? size : cursor->least;
    size = size < cursor->limit ? size : cursor->limit;
    return size < length ? (uint32_t)size : length;
}

/* Takes up to `size` grains from the front of a range, and returns how many stay. */
static uint32_t take(const struct distribution *distribution, unsigned thread, uint32_t size,
                     struct chunk *chunk)
{
    _Atomic uint64_t *range = &distribution->ranges[thread].word;
    uint64_t old = size ? atomic_fetch_add_explicit(range, size, memory_order_relaxed) : 0;
    size = size < length_of(old) ? size : length_of(old);
    *chunk = (struct chunk){(uint32_t)old, (uint32_t)old + size};
    return length_of(old) - size;
}

struct victim {
    unsigned thread;
    uint32_t length;
};

/* One of the longest ranges of some threads. Of equals a thief takes the nearest by the exclusive
 * or of their numbers: that prefers its cluster, and gives thieves different victims. A notice may
 * be too high, so the best is checked against its range, and corrected, until one holds. */
static struct victim longest_range(const struct distribution *distribution, unsigned thief,
                                   struct thread_span span)
{
    const uint16_t *clusters = distribution->placement->clusters;
    for (unsigned cluster = clusters[span.first]; cluster <= clusters[span.end - 1]; cluster++)
        __builtin_prefetch(&distribution->boards[cluster]);
    uint8_t magnitudes[span.end];
    for (unsigned thread = span.first; thread < span.end; thread++)
        magnitudes[thread] =
            atomic_load_explicit(notice_of(distribution, thread), memory_order_acquire);
    for (;;) {
        unsigned best = span.first;
        for (unsigned thread = span.first + 1U; thread < span.end; thread++)
            if (magnitudes[thread] + ((thread ^ thief) < (best ^ thief)) > magnitudes[best])
                best = thread;
        uint32_t length = magnitudes[best] ? length_now(distribution, best) : 0;
        if (magnitude_of(length) >= magnitudes[best])
            return (struct victim){best, length};
        magnitudes[best] = magnitude_of(length);
    }
}

static struct victim find_victim(const struct distribution *distribution, unsigned thief)
{
    struct thread_span node = distribution->placement->nodes[thief];
    struct thread_span all = {0, (uint16_t)distribution->placement->thread_count};
    struct victim victim = longest_range(distribution, thief, node);
    if (victim.length > 0 || node.end - node.first == all.end)
        return victim;
    return longest_range(distribution, thief, all);
}

bool distribution_has_grains(const struct distribution *distribution, unsigned thread)
{
    return find_victim(distribution, thread).length > 0;
}

static void give_notice(const struct distribution *distribution, struct cursor *cursor,
                        uint32_t length)
{
    if (magnitude_of(length) != cursor->magnitude)
        atomic_store_explicit(notice_of(distribution, cursor->thread), magnitude_of(length),
                              memory_order_release);
    cursor->magnitude = magnitude_of(length);
}

bool distribution_next(const struct distribution *distribution, struct cursor *cursor,
                       struct chunk *chunk)
{
    unsigned own = cursor->thread;
    *chunk = (struct chunk){0};
    if (cursor->magnitude > 0) {
        uint32_t size = grains_to_run(distribution, cursor, length_now(distribution, own));
        give_notice(distribution, cursor, take(distribution, own, size, chunk));
    }
    while (chunk->first == chunk->end) {
        struct victim victim = find_victim(distribution, own);
        if (victim.length == 0)
            return false;
        uint32_t size = grains_to_run(distribution, cursor, victim.length);
        take(distribution, victim.thread,
             cursor->may_keep && size < victim.length / 2 ? victim.length / 2 : size, chunk);
        uint32_t length = chunk->end - chunk->first;
        size = cursor->may_keep ? grains_to_run(distribution, cursor, length) : length;
        if (size < length) {
            atomic_store_explicit(&distribution->ranges[own].word,
                                  pack(chunk->first + size, chunk->end), memory_order_relaxed);
            give_notice(distribution, cursor, length - size);
            chunk->end = chunk->first + size;
        }
    }
    return true;
}
