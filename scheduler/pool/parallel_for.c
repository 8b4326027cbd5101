/* Sizing a parallel loop, and counting its members and its grains back in. */
#include "scheduler/pool/parallel_for.h"

#include "base/os/clock.h"
#include "scheduler/pool/slot.h"
#include "scheduler/pool/timing.h"

#include <stdlib.h>

/* A correction is the measured time over the guess, in these parts of one. */
enum { CORRECTION_UNIT = 256 };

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

unsigned most_members(const struct job *job)
{
    return job->work->count < job->team->size ? (unsigned)job->work->count : job->team->size;
}

unsigned worthwhile_members(const struct job *job)
{
    uint64_t members = expected_time(job->work) / SLICE_TIME, most = most_members(job);
    return (unsigned)(members < 1 ? 1 : members < most ? members : most);
}

struct parallel_for *parallel_for_create(struct job *job, const struct thread_set *planned)
{
    const struct placement *placement = topology_placement();
    unsigned clusters = placement->cluster_count, members = thread_set_count(planned);
    char *block = malloc(LOOP_ALIGNMENT + sizeof(struct parallel_for) +
                         clusters * (sizeof(struct tree_node) + sizeof(struct board)) +
                         placement->thread_count * sizeof(struct range));
    if (!block)
        return NULL;
    struct parallel_for *loop = (void *)(block + -(uintptr_t)block % LOOP_ALIGNMENT);
    struct board *boards = (void *)&loop->clusters[clusters];
    uint64_t expected = expected_time(job->work);
    bool may_grow = members < most_members(job);
    *loop = (struct parallel_for){
        .work = job->work,
        .distribution = {placement, (void *)&boards[clusters], boards,
                         .thread_count = job->team->size},
        .job = job,
        .started = job->started,
        .overdue_at = may_grow ? clock_nanoseconds() + GRACE_TIME + 2 * expected / members : NEVER,
        .planned = *planned,
        .block = block,
        .spared_slot = NO_SLOT,
        .may_grow = may_grow,
        .root.references = 1,
    };
    for (unsigned cluster = 0; cluster < clusters; cluster++) {
        atomic_init(&loop->clusters[cluster].tally, 0);
        atomic_init(&loop->clusters[cluster].references, 0);
    }
    distribution_init(&loop->distribution, job->work->count, planned);
    uint64_t grains = loop->distribution.grain_count;
    uint64_t chunks = expected / members / SLICE_TIME * members;
    /* Where the time may be far too low, each member keeps a few chunks to balance with. */
    uint64_t least_chunks = job->work->is_predictable || may_grow ? members : UINT64_C(4) * members;
    loop->least_chunk =
        (uint32_t)((grains - 1) / (chunks > least_chunks ? chunks : least_chunks) + 1);
    loop->grain_time = expected / grains;
    return loop;
}

static struct tree_node *node_of(struct parallel_for *loop, unsigned slot)
{
    return &loop->clusters[loop->distribution.placement->clusters[slot]];
}

void parallel_for_retain(struct parallel_for *loop, unsigned slot, unsigned references)
{
    if (atomic_fetch_add(&node_of(loop, slot)->references, references) == 0)
        atomic_fetch_add(&loop->root.references, 1);
}

void parallel_for_release(struct parallel_for *loop, unsigned slot, unsigned references)
{
    if ((slot == NO_SLOT ||
         atomic_fetch_sub(&node_of(loop, slot)->references, references) == references) &&
        atomic_fetch_sub(&loop->root.references, 1) == 1)
        free(loop->block);
}

/* A loop that may have to grow starts with chunks that leave some for the whole team. If that is a
 * single index, the indices may be waiting for each other, so no thief hides any. */
struct cursor parallel_for_arrive(struct parallel_for *loop, unsigned slot)
{
    const struct distribution *distribution = &loop->distribution;
    __builtin_prefetch(&distribution->ranges[slot]);
    atomic_fetch_add(&node_of(loop, slot)->tally, 1);
    uint32_t limit = (distribution->grain_count - 1) / (4 * distribution->thread_count) + 1;
    return (struct cursor){slot, loop->least_chunk, loop->overdue_at == NEVER ? MOST_GRAINS : limit,
                           UINT8_MAX, .may_keep = limit > 1};
}

static uint32_t grains_in(uint64_t tally)
{
    return (uint32_t)tally >> GRAINS_SHIFT;
}

void parallel_for_await_others(struct parallel_for *loop, unsigned slot, uint32_t grains)
{
    const struct tree_node *node = node_of(loop, slot);
    uint32_t others = loop->distribution.grain_count - grains;
    for (uint64_t deadline = clock_nanoseconds() + GRACE_TIME;
         grains_in(atomic_load(&node->tally) + atomic_load(&loop->root.tally)) < others &&
         !clock_has_passed(deadline);)
        cpu_relax();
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
        learn_time(loop->work, (total >> TIME_SHIFT) * TIME_UNIT);
    return true;
}
