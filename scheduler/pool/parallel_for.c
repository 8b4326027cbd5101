/* Planning a parallel loop, and counting its indices out and back in. */
#include "scheduler/pool/parallel_for.h"

#include "base/os/clock.h"
#include "scheduler/pool/slot.h"
#include "scheduler/pool/timing.h"

#include <stdlib.h>

/* A correction is the measured time over the guess, in these parts of one. */
enum { CORRECTION_UNIT = 256 };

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
    return work->is_predictable || guess > UNTIMED_TIME ? guess : UNTIMED_TIME;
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

unsigned most_members(const struct job *job)
{
    return job->work->count < job->team->size ? (unsigned)job->work->count : job->team->size;
}

/* Where the expected time may be far too low, each thread keeps a few chunks to balance with. */
static uint64_t least_chunk(const struct job *job, unsigned members, uint64_t expected)
{
    uint64_t chunks = expected / members / CHUNK_TIME * members + members;
    uint64_t safe_chunks = job->work->is_predictable ? 1 : UINT64_C(4) * job->team->size;
    return (job->work->count - 1) / (chunks > safe_chunks ? chunks : safe_chunks) + 1;
}

struct parallel_for *parallel_for_create(struct job *job, unsigned members, uint64_t expected,
                                         uint64_t now)
{
    struct parallel_for *loop = malloc(sizeof *loop + members * sizeof *loop->ranges);
    if (!loop)
        return NULL;
    const struct work *work = job->work;
    *loop = (struct parallel_for){
        .job = job,
        .work = work,
        .started = job->started,
        .distribution = {job->team->size, members, least_chunk(job, members, expected),
                         .ranges = loop->ranges},
        .index_time = expected / work->count,
        .spared_until = now + GRACE_TIME,
        .overdue_at = now + GRACE_TIME + 2 * expected / members,
        .spared_slot = NO_SLOT,
        .may_grow = members < most_members(job),
        .references = 1,
        .unfinished = work->count,
    };
    distribution_init(&loop->distribution, work->count);
    return loop;
}

void parallel_for_retain(struct parallel_for *loop, unsigned references)
{
    atomic_fetch_add_explicit(&loop->references, references, memory_order_relaxed);
}

void parallel_for_release(struct parallel_for *loop, unsigned references)
{
    if (atomic_fetch_sub_explicit(&loop->references, references, memory_order_acq_rel) ==
        references)
        free(loop);
}

struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned rank)
{
    unsigned range_count = loop->distribution.range_count;
    if (range_count < loop->distribution.thread_count)
        rank = atomic_fetch_add_explicit(&loop->arrivals, 1, memory_order_relaxed) % range_count;
    return (struct cursor){rank, range_count};
}

bool parallel_for_next_chunk(struct parallel_for *loop, struct cursor *cursor, struct chunk *chunk)
{
    bool has_failed = atomic_load_explicit(&loop->status, memory_order_relaxed) != 0;
    return distribution_next(&loop->distribution, cursor, has_failed, chunk);
}

void parallel_for_await_others(struct parallel_for *loop, uint64_t indices, uint64_t deadline)
{
    while (atomic_load_explicit(&loop->unfinished, memory_order_relaxed) > indices &&
           clock_nanoseconds() < deadline)
        cpu_relax();
}

bool parallel_for_leave(struct parallel_for *loop, uint64_t indices, uint64_t busy_time)
{
    atomic_fetch_add_explicit(&loop->busy_time, busy_time, memory_order_relaxed);
    return atomic_fetch_sub_explicit(&loop->unfinished, indices, memory_order_acq_rel) == indices;
}
