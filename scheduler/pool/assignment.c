/* The chunk loop, and the members' duty to call more threads when the plan proves wrong. */
#include "scheduler/pool/assignment.h"

#include "scheduler/pool/timing.h"
#include "scheduler/workspace.h"

int assignment_run_whole(struct job *job)
{
    const struct work *work = job->work;
    if (job->started)
        job->started(job);
    /* A guess knows nothing of cache misses. If it is too low, the next run gets more threads. */
    bool is_timed = work->correction && work->count > 1 && expected_time(work) >= TIMED_TIME;
    uint64_t start = is_timed ? clock_nanoseconds() : 0;
    int status = workspace_run(work, 0, work->count);
    if (is_timed && status == 0)
        learn_time(work, clock_nanoseconds() - start);
    return status;
}

/* If the host does not come to wait, its CPU goes to the driver thread. Nobody can see to that
 * during a chunk: before a long one, the member sits out the rest of the host's time. Returns the
 * slot if it is still spared. */
static unsigned fill_spared_slot(unsigned slot, uint64_t next_chunk_time, uint64_t spared_until)
{
    uint64_t lead = next_chunk_time / 4;
    if (slot == NO_SLOT || (lead < GRACE_TIME && !clock_has_passed(spared_until - lead)))
        return slot;
    while (slots[slot].missed && slot_word(slot) == 0 && !clock_has_passed(spared_until))
        cpu_relax();
    call_again(slot);
    return NO_SLOT;
}

static void run_chunk(struct parallel_for *loop, struct chunk chunk)
{
    const struct work *work = loop->job.work;
    uint64_t grain = loop->distribution.grain;
    bool is_last = chunk.end == loop->distribution.grain_count;
    int status =
        workspace_run(work, chunk.first * grain, is_last ? work->count : chunk.end * grain);
    if (status < 0)
        loop->status = status;
}

/* Returns how many grains the member took, and adds up the time of the work itself. */
static uint32_t run_chunks(struct parallel_for *loop, unsigned slot, bool is_first, uint64_t *time)
{
    struct cursor cursor = parallel_for_arrive(loop, slot);
    unsigned spared = is_first ? loop->spared_slot : NO_SLOT;
    uint64_t spared_until = spared == NO_SLOT ? 0 : clock_nanoseconds() + GRACE_TIME;
    uint32_t grains = 0;
    for (struct chunk chunk; distribution_next(&loop->distribution, &cursor, &chunk);) {
        if (loop->job.started && !loop->has_started && !atomic_exchange(&loop->has_started, true))
            loop->job.started(loop->original);
        uint32_t size = chunk.end - chunk.first;
        grains += size;
        if (loop->status != 0) {
            cursor.least = cursor.limit = MOST_GRAINS; /* the rest is taken only to be counted */
            continue;
        }
        spared = fill_spared_slot(spared, size * loop->grain_time, spared_until);
        uint64_t start = clock_nanoseconds();
        run_chunk(loop, chunk);
        uint64_t elapsed = clock_nanoseconds() - start;
        *time += elapsed;
        /* At this pace, the next chunk is to be a small part of the time, expected or spent. */
        uint64_t limit = size * (loop->chunk_time + *time / 16) / (elapsed + 1) + 1;
        cursor.limit = limit < MOST_GRAINS ? (uint32_t)limit : MOST_GRAINS;
        if (!clock_has_passed(loop->overdue_at))
            continue;
        cursor.least = 1; /* it rested on the expected time */
        if (is_first)
            work_queue_review();
    }
    return grains;
}

static void rest(struct hold *hold, bool should_rest)
{
    if (should_rest && hold->slot != NO_SLOT) {
        hold->kind = HOLD_RESTING;
        slots[hold->slot].word = SLOT_AWAKE;
    }
}

struct job *assignment_begin(struct job *job, struct hold *hold, bool should_rest)
{
    struct parallel_for *loop = work_queue_begin(job, hold->slot);
    if (loop)
        return assignment_join(loop, hold, ROLE_FIRST, should_rest);
    int status = assignment_run_whole(job);
    rest(hold, should_rest);
    return job->done(job, status);
}

struct job *assignment_join(struct parallel_for *loop, struct hold *hold, enum role role,
                            bool should_rest)
{
    unsigned slot = hold->slot;
    if (role == ROLE_LEADER || role == ROLE_LATE_LEADER)
        call_cluster(loop, slot, role);
    uint64_t time = 0;
    uint32_t grains = run_chunks(loop, slot, role == ROLE_FIRST, &time);
    rest(hold, should_rest);
    struct job *next = NULL;
    if (parallel_for_leave(loop, slot, grains, time)) {
        if (loop->spared_slot != NO_SLOT)
            call_again(loop->spared_slot); /* which drops the call, if it is still there */
        if (loop->overdue_at != NEVER)
            work_queue_review();
        next = loop->job.done(loop->original, loop->status);
    }
    parallel_for_release(loop, slot);
    return next;
}
