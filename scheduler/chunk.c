/* The arithmetic of ranges and chunks, and the choice of a victim. */
#include "scheduler/chunk.h"

#include "base/os/clock.h"

/* Chunks are at most this many indices per thread of the team: more threads contend more, so each
 * comes back less often. */
enum { EARLY_LIMIT = 256, LATE_LIMIT = 32 };

/* A notice. As long as its NUMA node has a long range, a thief takes nothing else. */
enum grade { GRADE_EMPTY, GRADE_SHORT, GRADE_LONG };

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
    const struct range *range = &distribution->ranges[thread];
    return length_of(atomic_load_explicit(&range->word, memory_order_relaxed));
}

static enum grade grade_of(const struct distribution *distribution, uint32_t length)
{
    return (length > 0) + (length * distribution->grain > distribution->short_count);
}

void distribution_init(struct distribution *distribution, uint64_t count)
{
    distribution->grain = (count - 1) / MOST_GRAINS + 1;
    distribution->grain_count = (uint32_t)((count - 1) / distribution->grain + 1);
    uint32_t first = 0, ranges_left = thread_set_count(&distribution->planned);
    for (unsigned thread = 0; thread < distribution->placement->thread_count; thread++) {
        uint32_t length = 0;
        if (thread_set_has(&distribution->planned, thread)) {
            length = (distribution->grain_count - first - 1) / ranges_left-- + 1;
            atomic_init(&distribution->ranges[thread].word, pack(first, first + length));
        }
        atomic_init(&distribution->notices[thread], grade_of(distribution, length));
        first += length;
    }
}

static uint32_t grains_to_run(const struct distribution *distribution, const struct cursor *cursor,
                              uint32_t length)
{
    if (length <= 1)
        return length;
    uint64_t size = chunk_size((length - 1) * distribution->grain + 1, distribution->thread_count);
    size = distribution->grain == 1 ? size : (size - 1) / distribution->grain + 1;
    size = size > cursor->least ? size : cursor->least;
    size = size + cursor->least / 2 < length ? size : length;
    return size < cursor->limit ? (uint32_t)size : cursor->limit;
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

/* A thread's neighbours differ from it in one bit of their number, or in all up to one: a hypercube
 * with diagonals. They are twice the logarithm of all threads, and so are a range's thieves. */
static struct victim longest_neighbour(const struct distribution *distribution, unsigned thief,
                                       struct thread_span span)
{
    unsigned neighbours[2 * 16], count = 0;
    for (unsigned i = 1; 1U << i / 2 < distribution->placement->thread_count; i++) {
        unsigned thread = thief ^ (i % 2 ? 1U << i / 2 : (2U << i / 2) - 1);
        if (span.first <= thread && thread < span.end &&
            (thread_set_has(&distribution->planned, thread) || distribution->notices[thread])) {
            __builtin_prefetch(&distribution->ranges[thread]);
            neighbours[count++] = thread;
        }
    }
    struct victim victim = {0};
    for (unsigned i = 0; i < count; i++) {
        uint32_t length = length_now(distribution, neighbours[i]);
        victim = length > victim.length ? (struct victim){neighbours[i], length} : victim;
    }
    return victim;
}

/* Finds a range of at least that grade. Where no neighbour has one, it waits a moment before it
 * takes another's, since work mostly comes closer as others steal it. */
static struct victim search(const struct distribution *distribution, const struct cursor *cursor,
                            enum grade grade)
{
    const struct placement *placement = distribution->placement;
    struct thread_span all = {0, (uint16_t)placement->thread_count};
    struct thread_span span = grade == GRADE_LONG ? placement->nodes[cursor->thread] : all;
    for (uint64_t deadline = 0;; cpu_relax()) {
        struct victim victim = longest_neighbour(distribution, cursor->thread, span);
        if (grade_of(distribution, victim.length) >= grade)
            return victim;
        for (unsigned thread = span.first; thread < span.end; thread += 8)
            __builtin_prefetch(&distribution->notices[thread]);
        for (unsigned i = 0, size = span.end - span.first;
             grade_of(distribution, victim.length) < grade; i++) {
            if (i == size)
                return (struct victim){0};
            unsigned thread = span.first + (cursor->thread + i) % size;
            if (distribution->notices[thread] >= grade)
                victim = (struct victim){thread, length_now(distribution, thread)};
        }
        if (cursor->patience == 0 || (deadline && clock_has_passed(deadline)))
            return victim;
        deadline = deadline ? deadline : clock_nanoseconds() + cursor->patience;
    }
}

bool distribution_has_grains(const struct distribution *distribution)
{
    return search(distribution, &(struct cursor){0}, GRADE_SHORT).length > 0;
}

static void give_notice(const struct distribution *distribution, struct cursor *cursor,
                        uint32_t length)
{
    enum grade grade = grade_of(distribution, length);
    if (grade != cursor->notice)
        atomic_store_explicit(&distribution->notices[cursor->thread], grade, memory_order_release);
    cursor->notice = grade;
}

bool distribution_next(const struct distribution *distribution, struct cursor *cursor,
                       struct chunk *chunk)
{
    unsigned own = cursor->thread;
    *chunk = (struct chunk){0};
    if (cursor->notice != GRADE_EMPTY) {
        uint32_t size = grains_to_run(distribution, cursor, length_now(distribution, own));
        give_notice(distribution, cursor, take(distribution, own, size, chunk));
    }
    while (chunk->first == chunk->end) {
        struct victim victim = search(distribution, cursor, GRADE_LONG);
        victim = victim.length > 0 ? victim : search(distribution, cursor, GRADE_SHORT);
        if (victim.length == 0)
            return false;
        uint32_t size = grains_to_run(distribution, cursor, victim.length);
        take(distribution, victim.thread,
             cursor->may_keep && size < victim.length / 2 ? victim.length / 2 : size, chunk);
        uint32_t length = chunk->end - chunk->first;
        /* Stolen indices may be far dearer than the thief's own, so it tries a few first. */
        size = cursor->may_keep ? grains_to_run(distribution, cursor, (length + 5) / 6) : length;
        if (size < length) {
            atomic_store_explicit(&distribution->ranges[own].word,
                                  pack(chunk->first + size, chunk->end), memory_order_relaxed);
            give_notice(distribution, cursor, length - size);
            chunk->end = chunk->first + size;
        }
    }
    return true;
}
