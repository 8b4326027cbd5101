/* Sizing a parallel loop, and counting its members and its grains back in. */
#include "scheduler/pool/parallel_for.h"

#include "scheduler/pool/timing.h"

#include <stdlib.h>

/* A correction is the measured time over the guess, in these parts of one. */
enum { CORRECTION_UNIT = 256 };

/* In a team no larger than this, anybody may steal from any range at once. */
enum { MOST_THIEVES = 16 };

/* A tally's fields, from the lowest bit. The time is in units of TIME_UNIT ns, and may wrap. */
enum { MEMBERS_MASK = 2047, GRAINS_SHIFT = 11, TIME_SHIFT = 32, TIME_UNIT = 64 };

/* Clamps a time between 1 and a limit that keeps products with a correction within 64 bits. */
static uint64_t clamp_time(uint64_t value)
{
    return value < 1 ? 1 : value > UINT32_MAX ? UINT32_MAX : value;
}

uint64_t expected_time(const struct work *work)
{
    uint64_t guess = clamp_time(work->nanoseconds);
    if (!work->correction)
        return guess;
    unsigned correction = atomic_load_explicit(work->correction, memory_order_relaxed);
    if (correction)
        return clamp_time(guess * correction / CORRECTION_UNIT);
    return work->is_predictable ? guess : UINT32_MAX;
}

void learn_time(const struct work *work, uint64_t nanoseconds)
{
    if (!work->correction)
        return;
    uint64_t old = atomic_load_explicit(work->correction, memory_order_relaxed);
    uint64_t new =
        clamp_time(clamp_time(nanoseconds) * CORRECTION_UNIT / clamp_time(work->nanoseconds));
    /* Every run of the work reads the correction's cache line, so noise is not worth a write. */
    if (4 * new > 5 * old || 5 * new < 4 * old)
        atomic_store_explicit(work->correction, (unsigned)new, memory_order_relaxed);
}

struct parallel_for *parallel_for_create(struct job *job, const struct thread_set *planned)
{
    const struct placement *placement = topology_placement();
    unsigned threads = placement->thread_count, members = thread_set_count(planned);
    size_t head = sizeof(struct parallel_for) + placement->cluster_count * sizeof(struct tree_node);
    char *block = malloc(LOOP_ALIGNMENT + head +
                         threads * (sizeof(struct range) + sizeof(uint64_t) + sizeof(loop_link)));
    if (!block)
        return NULL;
    struct parallel_for *loop = (void *)(block + -(uintptr_t)block % LOOP_ALIGNMENT);
    struct range *ranges = (void *)((char *)loop + head);
    _Atomic uint64_t *notices = (void *)&ranges[threads];
    uint64_t expected = expected_time(job->work);
    bool may_grow = members < job->team->size && members < job->work->count;
    unsigned parts = 2 * (32 - (unsigned)__builtin_clz(members));
    *loop = (struct parallel_for){
        .original = job,
        .job = *job,
        .is_confined = job->team->is_confined,
        .distribution = {placement, ranges, notices, .thread_count = job->team->size,
                         .short_count = may_grow ? 0 : SHORT_TIME * job->work->count / expected,
                         .planned = *planned},
        .overdue_at = may_grow ? clock_nanoseconds() + GRACE_TIME + 2 * expected / members : NEVER,
        .chunk_time = 2 * SLICE_TIME + expected / members / parts,
        .next_missed = (void *)&notices[threads],
        .block = block,
        .late = thread_set_minus(&job->team->threads, planned),
    };
    for (unsigned cluster = 0; cluster < placement->cluster_count; cluster++)
        loop->clusters[cluster] = (struct tree_node){0};
    distribution_init(&loop->distribution, job->work->count);
    uint64_t grains = loop->distribution.grain_count;
    loop->grain_time = expected / grains;
    /* Where the expected time may be far too low, the first chunks leave some for the whole team.
     * If that is a single index, the indices may wait for each other, so no thief hides any. */
    uint32_t limit = (uint32_t)(grains - 1) / (4 * job->team->size) + 1;
    loop->cursor = (struct cursor){
        .least = (uint32_t)(SLICE_TIME * grains / expected),
        .limit = may_grow || !job->work->is_predictable ? limit : MOST_GRAINS,
        .patience = job->team->size > MOST_THIEVES ? GRACE_TIME : 0,
        .may_keep = limit > 1,
    };
    parallel_for_retain(loop, planned);
    return loop;
}

static struct tree_node *node_of(struct parallel_for *loop, unsigned slot)
{
    return &loop->clusters[loop->distribution.placement->clusters[slot]];
}

void parallel_for_retain(struct parallel_for *loop, const struct thread_set *threads)
{
    const struct placement *placement = loop->distribution.placement;
    for (unsigned cluster = 0, slot = 0; cluster < placement->cluster_count; cluster++) {
        unsigned count = 0;
        for (; slot < placement->cluster_starts[cluster + 1]; slot++)
            count += thread_set_has(threads, slot);
        if (count > 0 && atomic_fetch_add(&loop->clusters[cluster].references, count) == 0)
            atomic_fetch_add(&loop->root.references, 1);
    }
}

void parallel_for_release(struct parallel_for *loop, unsigned slot)
{
    if (atomic_fetch_sub(&node_of(loop, slot)->references, 1) == 1 &&
        atomic_fetch_sub(&loop->root.references, 1) == 1)
        free(loop->block);
}

struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned slot)
{
    __builtin_prefetch(&loop->distribution.ranges[slot]);
    __builtin_prefetch(&loop->distribution.notices[slot]);
    atomic_fetch_add(&node_of(loop, slot)->tally, 1);
    struct cursor cursor = loop->cursor;
    cursor.thread = slot;
    cursor.notice = (uint32_t)loop->distribution.notices[slot];
    return cursor;
}

static uint32_t grains_in(uint64_t tally)
{
    return (uint32_t)tally >> GRAINS_SHIFT;
}

bool parallel_for_is_finished(const struct parallel_for *loop)
{
    return grains_in(atomic_load(&loop->root.tally)) == loop->distribution.grain_count;
}

bool parallel_for_leave(struct parallel_for *loop, unsigned slot, uint32_t grains, uint64_t time)
{
    _Atomic uint64_t *tally = &node_of(loop, slot)->tally;
    uint64_t report = (uint64_t)grains << GRAINS_SHIFT | time / TIME_UNIT << TIME_SHIFT;
    if ((atomic_fetch_add(tally, report - 1) & MEMBERS_MASK) > 1)
        return false;
    report = atomic_fetch_and(tally, MEMBERS_MASK) & ~(uint64_t)MEMBERS_MASK;
    if (grains_in(report) == 0)
        return false;
    uint64_t total = atomic_fetch_add(&loop->root.tally, report) + report;
    if (grains_in(total) < loop->distribution.grain_count)
        return false;
    if (atomic_load_explicit(&loop->status, memory_order_relaxed) == 0)
        learn_time(loop->job.work, (total >> TIME_SHIFT) * TIME_UNIT);
    return true;
}
