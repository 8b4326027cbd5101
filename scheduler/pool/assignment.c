/* The chunk loop, and the members' duty to call more threads when the plan proves wrong. */
#include "scheduler/pool/assignment.h"

#include "base/os/clock.h"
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
 * during a chunk: before a long one, the member sits out the rest of the host's time. */
static void fill_spared_slot(struct parallel_for *loop, struct chunk next, uint64_t spared_until)
{
    uint64_t lead = (next.end - next.first) * loop->grain_time / 4;
    if (atomic_load_explicit(&loop->spared_slot, memory_order_relaxed) == NO_SLOT ||
        (lead < GRACE_TIME && !clock_has_passed(spared_until - lead)))
        return;
    unsigned slot = atomic_exchange(&loop->spared_slot, NO_SLOT);
    while (slot != NO_SLOT && slot_word(slot) == 0 && !clock_has_passed(spared_until))
        cpu_relax();
    struct wakeups wakeups = {0};
    wake_slot(loop, slot, ROLE_MEMBER, &wakeups);
    work_queue_follow_up(&wakeups);
}

/* What a member does once it holds its first chunk, which keeps the job alive. */
static void start_work(struct parallel_for *loop, unsigned slot, enum role role)
{
    if (loop->started && !atomic_load(&loop->has_started) &&
        !atomic_exchange(&loop->has_started, true))
        loop->started(loop->job);
    if (role == ROLE_MEMBER)
        return;
    struct wakeups wakeups = {0};
    wake_cluster(loop, slot, role, &wakeups);
    work_queue_follow_up(&wakeups);
}

/* Once the loop has failed, chunks are taken only to be counted. */
static void run_chunk(struct parallel_for *loop, struct cursor *cursor, struct chunk chunk)
{
    cursor->is_dropping = atomic_load_explicit(&loop->status, memory_order_relaxed) != 0;
    if (cursor->is_dropping)
        return;
    uint64_t grain = loop->distribution.grain;
    bool is_last = chunk.end == loop->distribution.grain_count;
    int status = workspace_run(loop->work, chunk.first * grain,
                               is_last ? loop->work->count : chunk.end * grain);
    if (status < 0)
        atomic_store_explicit(&loop->status, status, memory_order_relaxed);
}

/* Returns how many grains the member took, and adds up the time of the work itself. */
static uint32_t run_chunks(struct parallel_for *loop, unsigned slot, enum role role, uint64_t *time)
{
    struct cursor cursor = parallel_for_arrive(loop, slot);
    uint32_t grains = 0;
    uint64_t spared_until = 0; /* counted from here, since the host may still be calling others */
    for (struct chunk chunk; distribution_next(&loop->distribution, &cursor, &chunk);) {
        if (grains == 0) {
            start_work(loop, slot, role);
            spared_until = clock_nanoseconds() + GRACE_TIME;
        }
        fill_spared_slot(loop, chunk, spared_until);
        uint64_t start = clock_nanoseconds();
        run_chunk(loop, &cursor, chunk);
        *time += clock_nanoseconds() - start;
        grains += chunk.end - chunk.first;
        /* A range has one owner, and this thread may have been replaced. */
        cursor.may_keep = cursor.may_keep && slot_held().slot == slot;
        if (!clock_has_passed(loop->overdue_at)) {
            cursor.limit *= cursor.limit < MOST_GRAINS ? 4 : 1;
            continue;
        }
        cursor.least = 1; /* it rested on the expected time */
        if (atomic_load(&loop->may_grow))
            work_queue_review();
    }
    return grains;
}

static void rest(unsigned slot, bool should_rest)
{
    if (should_rest && slot_held().slot == slot) {
        slot_hold((struct hold){slot, HOLD_RESTING});
        slot_clear(slot, ~(uintptr_t)(SLOT_AWAKE | SLOT_WATCHING));
    }
}

struct job *assignment_run(struct assignment assignment, unsigned slot, bool should_rest)
{
    struct parallel_for *loop = assignment.loop;
    if (!loop) {
        int status = assignment_run_whole(assignment.job);
        rest(slot, should_rest);
        return assignment.job->done(assignment.job, status);
    }
    uint64_t time = 0;
    uint32_t grains = run_chunks(loop, slot, assignment.role, &time);
    if (assignment.should_end_job && !work_queue_is_crowded(slot))
        parallel_for_await_others(loop, slot, grains);
    rest(slot, should_rest);
    bool is_last = parallel_for_leave(loop, slot, grains, time);
    parallel_for_release(loop, slot, 1);
    if (!is_last)
        return NULL;
    struct job *job = loop->job;
    int status = atomic_load_explicit(&loop->status, memory_order_relaxed);
    work_queue_remove(loop);
    parallel_for_release(loop, NO_SLOT, 1);
    return job->done(job, status);
}
