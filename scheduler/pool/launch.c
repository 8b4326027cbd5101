/* Planning a launch, and counting its indices out and back in. */
#include "scheduler/pool/launch.h"

#include "base/os/clock.h"
#include "scheduler/pool/seat.h"
#include "scheduler/pool/timing.h"

#include <stdlib.h>

/* A correction is the measured time over the guess, in these parts of one. */
enum { CORRECTION_UNIT = 256 };

/* From 1 to a limit that keeps products with a correction within 64 bits. */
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
    /* Every launch reads this line, so noise is not worth a write. */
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

struct launch *launch_create(struct job *job, unsigned members, uint64_t expected, uint64_t now)
{
    struct launch *launch = malloc(sizeof *launch + members * sizeof *launch->shares);
    if (!launch)
        return NULL;
    const struct work *work = job->work;
    *launch = (struct launch){
        .job = job,
        .work = work,
        .started = job->started,
        .deal = {job->team->size, members, least_chunk(job, members, expected),
                 .shares = launch->shares},
        .index_time = expected / work->count,
        .spared_until = now + GRACE_TIME,
        .overdue_at = now + GRACE_TIME + 2 * expected / members,
        .spared_seat = NO_SEAT,
        .may_grow = members < most_members(job),
        .references = 1,
        .unfinished = work->count,
    };
    deal_cut(&launch->deal, work->count);
    return launch;
}

void launch_retain(struct launch *launch, unsigned references)
{
    atomic_fetch_add_explicit(&launch->references, references, memory_order_relaxed);
}

void launch_release(struct launch *launch, unsigned references)
{
    if (atomic_fetch_sub_explicit(&launch->references, references, memory_order_acq_rel) ==
        references)
        free(launch);
}

struct route launch_arrive(struct launch *launch, unsigned rank)
{
    unsigned share_count = launch->deal.share_count;
    if (share_count < launch->deal.thread_count)
        rank = atomic_fetch_add_explicit(&launch->arrivals, 1, memory_order_relaxed) % share_count;
    return (struct route){rank, share_count};
}

bool launch_deal(struct launch *launch, struct route *route, struct chunk *chunk)
{
    bool has_failed = atomic_load_explicit(&launch->status, memory_order_relaxed) != 0;
    return deal_next(&launch->deal, route, has_failed, chunk);
}

void launch_outstay(struct launch *launch, uint64_t indices, uint64_t deadline)
{
    while (atomic_load_explicit(&launch->unfinished, memory_order_relaxed) > indices &&
           clock_nanoseconds() < deadline)
        cpu_relax();
}

bool launch_leave(struct launch *launch, uint64_t indices, uint64_t busy_time)
{
    atomic_fetch_add_explicit(&launch->busy_time, busy_time, memory_order_relaxed);
    return atomic_fetch_sub_explicit(&launch->unfinished, indices, memory_order_acq_rel) == indices;
}
