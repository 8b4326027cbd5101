/* The work queue, and the decision how many threads a job is worth. */
#include "scheduler/pool/work_queue.h"

#include "base/os/clock.h"
#include "base/os/lock.h"
#include "scheduler/pool/parallel_for.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/wake.h"
#include "topology/topology.h"

enum {
    /* Each watcher that takes a job enlists others, so a backlog wakes threads in a tree. */
    MOST_WATCHERS = 4,
    /* A host looks no further into a list for the jobs that it waits for. */
    MOST_JOBS_SEARCHED = 64,
};

static struct {
    alignas(CACHE_LINE_SPACING) struct mutex mutex;
    struct team *teams; /* under `mutex`: those with jobs */
    /* Hints, relaxed. */
    atomic_uint host_slot;        /* where a host last submitted, unless it has gone to sleep */
    _Atomic uint64_t last_shared; /* when a job was last worth several threads */

    /* The summary: written under `mutex`, read by idle threads without it (see slot.state). */
    alignas(CACHE_LINE_SPACING) _Atomic uint64_t
        stealable_at; /* of no job earlier; NEVER if empty */
    alignas(CACHE_LINE_SPACING)
        atomic_uint unclaimed_count; /* not of loops whose members were called */
} queue = {.host_slot = NO_SLOT, .stealable_at = NEVER};

void work_queue_lock(void)
{
    mutex_lock_spinning(&queue.mutex);
}

void work_queue_unlock(void)
{
    mutex_unlock(&queue.mutex);
}

bool work_queue_is_empty(void)
{
    return atomic_load(&queue.stealable_at) == NEVER;
}

bool work_queue_has_unclaimed(void)
{
    return atomic_load(&queue.unclaimed_count) > 0;
}

bool work_queue_has_stealable(uint64_t now)
{
    return atomic_load(&queue.stealable_at) <= now;
}

static unsigned host_slot(void)
{
    return atomic_load_explicit(&queue.host_slot, memory_order_relaxed);
}

bool work_queue_is_crowded(unsigned slot)
{
    const struct placement *placement = topology_placement();
    return !placement->is_pinned || placement->is_oversubscribed ||
           (slot == host_slot() && !(slot_state(slot) & SLOT_LENT));
}

static void link_job(struct job *job, uint64_t stealable_at)
{
    struct team *team = job->team;
    if (!team->oldest) {
        team->next_with_jobs = queue.teams;
        queue.teams = team;
    }
    job->older = team->newest;
    job->newer = NULL;
    *(team->newest ? &team->newest->newer : &team->oldest) = job;
    team->newest = job;
    job->is_claimed = true;
    job->stealable_at = stealable_at;
    if (stealable_at < atomic_load(&queue.stealable_at))
        atomic_store(&queue.stealable_at, stealable_at);
}

static void unlink_job(struct job *job)
{
    struct team *team = job->team;
    *(job->older ? &job->older->newer : &team->oldest) = job->newer;
    *(job->newer ? &job->newer->older : &team->newest) = job->older;
    if (team->oldest)
        return;
    struct team **link = &queue.teams;
    while (*link != team)
        link = &(*link)->next_with_jobs;
    *link = team->next_with_jobs;
    if (!queue.teams)
        atomic_store(&queue.stealable_at, NEVER);
}

static void set_claimed(struct job *job, bool is_claimed)
{
    if (job->is_claimed == is_claimed)
        return;
    job->is_claimed = is_claimed;
    unsigned change = is_claimed ? -1U : 1U;
    job->team->unclaimed_count += change;
    atomic_fetch_add(&queue.unclaimed_count, change);
}

static bool has_indices(const struct job *job)
{
    return !job->loop ||
           atomic_load_explicit(&job->loop->distribution.open_ranges, memory_order_relaxed) > 0;
}

/* The team's first job with indices left. No more jobs come before it than there are threads. */
static const struct job *first_open(const struct team *team)
{
    const struct job *job = team->oldest;
    while (job && !has_indices(job))
        job = job->newer;
    return job;
}

/* A parallel loop that is planned for one thread. If the plan is wrong, that thread is held up in a
 * chunk and cannot call others. */
static bool is_solo(const struct job *job)
{
    return job->loop && job->loop->distribution.range_count == 1;
}

/* The thread in the host's slot would take the CPU from the host, so it is the last resort. */
static void ensure_watchers(const struct team *team, struct wakeups *wakeups)
{
    unsigned count = team->unclaimed_count < MOST_WATCHERS ? team->unclaimed_count : MOST_WATCHERS;
    if (count > 0 && !wake_watchers(team, count, host_slot(), wakeups))
        wake_watcher(team, host_slot(), wakeups);
    else if (count == 0 && is_solo(team->newest))
        wake_watchers(team, 1, host_slot(), wakeups);
}

/* Restores the rule of work_queue.h, unlocks, and wakes those that were called meanwhile. */
static void ensure_watchers_and_unlock(struct wakeups *wakeups)
{
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs)
        ensure_watchers(team, wakeups);
    work_queue_unlock();
    wakeups_send(wakeups);
}

static unsigned worthwhile_members(const struct job *job, uint64_t expected)
{
    unsigned cpus = topology_placement()->cpu_count, most = most_members(job);
    uint64_t members = expected / SLICE_TIME;
    if (members > cpus)
        members = cpus + expected / OVERSUBSCRIBED_SLICE_TIME;
    return members < 1 ? 1 : members < most ? (unsigned)members : most;
}

/* Whether threads are likely to spin still, or to be needed again before they park. */
static bool is_in_a_burst(uint64_t now)
{
    uint64_t last = atomic_load_explicit(&queue.last_shared, memory_order_relaxed);
    if (now > last + SPIN_TIME / 4)
        atomic_store_explicit(&queue.last_shared, now, memory_order_relaxed);
    return now < last + SPIN_TIME + WAKE_TIME;
}

/* Gives the job a parallel loop, unless one thread is sure to run it all. Returns the threads to
 * plan for. */
static unsigned plan(struct job *job, bool has_member, uint64_t now)
{
    uint64_t expected = expected_time(job->work);
    unsigned members = worthwhile_members(job, expected);
    if (members > 1 && !is_in_a_burst(now) && has_member && expected < WAKE_TIME)
        members = 1;
    bool is_whole = most_members(job) == 1 || (members == 1 && job->work->is_predictable);
    job->loop = is_whole ? NULL : parallel_for_create(job, members, expected, now);
    return job->loop ? members : 1;
}

/* Calls the threads that a new parallel loop lacks. A host that still runs will most likely wait
 * for the job in a moment, so its slot is kept for it. */
static bool call_members(struct job *job, unsigned count, unsigned caller_slot,
                         struct wakeups *wakeups)
{
    unsigned slot = host_slot();
    if (slot != NO_SLOT && slot != caller_slot && !job->team->is_confined &&
        slot_state(slot) == SLOT_PARKED)
        atomic_store_explicit(&job->loop->spared_slot, slot, memory_order_relaxed);
    return wake_members(job->loop, count, wakeups);
}

void work_queue_add(struct job *job, unsigned slot)
{
    uint64_t now = clock_nanoseconds();
    unsigned members = plan(job, false, now);
    bool expects_host = slot != NO_SLOT && !job->team->is_confined;
    if (slot != NO_SLOT) {
        atomic_store_explicit(&queue.host_slot, slot, memory_order_relaxed);
        /* The slot's thread only seems to spin: the host has the CPU. */
        if (topology_placement()->is_pinned && job->team->size > 1)
            slot_dismiss(slot);
    }
    struct wakeups wakeups;
    wakeups.count = 0;
    work_queue_lock();
    link_job(job, expects_host && members == 1 ? now + GRACE_TIME : 0);
    set_claimed(job, members > 1 && call_members(job, members - expects_host, NO_SLOT, &wakeups));
    ensure_watchers_and_unlock(&wakeups);
}

static struct assignment assign(struct job *job, unsigned slot, bool should_end_job)
{
    if (!job->loop)
        return (struct assignment){.job = job};
    parallel_for_retain(job->loop, 1);
    return (struct assignment){
        .call = {job->loop, .rank = thread_set_rank(&job->team->threads, slot)},
        .should_end_job = should_end_job};
}

struct assignment work_queue_begin(struct job *job, unsigned slot)
{
    if (most_members(job) == 1)
        return (struct assignment){.job = job};
    uint64_t now = clock_nanoseconds();
    unsigned members = plan(job, true, now);
    struct assignment assignment = assign(job, slot, true);
    if (!job->loop)
        return assignment;
    struct wakeups wakeups;
    wakeups.count = 0;
    work_queue_lock();
    link_job(job, members == 1 ? job->loop->overdue_at : 0);
    if (members > 1)
        call_members(job, members - 1, slot, &wakeups);
    ensure_watchers_and_unlock(&wakeups);
    return assignment;
}

/* Assigns the job to the slot, and unlocks the queue. */
static enum look claim(struct job *job, unsigned slot, bool is_helping_host,
                       struct assignment *assignment)
{
    if (!job->is_claimed && is_solo(job))
        job->stealable_at = job->loop->overdue_at;
    set_claimed(job, true);
    if (!job->loop)
        unlink_job(job);
    *assignment = assign(job, slot, is_helping_host);
    struct wakeups wakeups;
    wakeups.count = 0;
    ensure_watchers_and_unlock(&wakeups);
    return LOOK_ASSIGNMENT;
}

static bool wants_a_thread(const struct job *job, uint64_t now)
{
    return job->stealable_at <= now && has_indices(job);
}

/* A team's oldest stealable job that nobody has claimed, or else its oldest stealable parallel
 * loop. Independent jobs thus run side by side. There are no more claimed jobs than threads. */
static struct job *best_of_team(const struct team *team, uint64_t now)
{
    struct job *loop = NULL;
    for (struct job *job = team->oldest; job; job = job->newer) {
        if (!job->is_claimed)
            return job->stealable_at <= now ? job : loop;
        if (!loop && wants_a_thread(job, now))
            loop = job;
    }
    return loop;
}

static bool is_better(const struct job *job, const struct job *than)
{
    if (!than || job->is_claimed != than->is_claimed)
        return !than || !job->is_claimed;
    return job->team->size <= than->team->size; /* fewer others can run it */
}

enum look work_queue_take(unsigned slot, uint64_t now, struct assignment *assignment)
{
    enum look look = LOOK_NOTHING;
    struct job *best = NULL;
    work_queue_lock();
    for (struct team *team = queue.teams; team; team = team->next_with_jobs) {
        if (!thread_set_has(&team->threads, slot) || !first_open(team))
            continue;
        look = LOOK_NOT_YET;
        struct job *job = best_of_team(team, now);
        if (job && is_better(job, best))
            best = job;
    }
    if (best && slot_occupy(slot))
        return claim(best, slot, false, assignment);
    work_queue_unlock();
    return look;
}

enum look work_queue_take_awaited(unsigned slot, const struct waiter *waiter, uint64_t now,
                                  struct assignment *assignment)
{
    enum look look = LOOK_NOTHING;
    work_queue_lock();
    for (struct team *team = queue.teams; team; team = team->next_with_jobs) {
        if (!thread_set_has(&team->threads, slot))
            continue;
        struct job *job = team->oldest;
        for (unsigned i = 0; job && i < MOST_JOBS_SEARCHED; i++, job = job->newer) {
            bool is_stealable = wants_a_thread(job, now);
            if (team->is_confined || !waiter_awaits(waiter, job->stream, job->serial)) {
                if (is_stealable)
                    look = LOOK_FOREIGN;
            } else if (is_stealable || !job->is_claimed) {
                return claim(job, slot, true, assignment);
            }
        }
    }
    work_queue_unlock();
    return look;
}

void work_queue_remove(struct job *job)
{
    work_queue_lock();
    unlink_job(job);
    work_queue_unlock();
}

void work_queue_ensure_watchers(void)
{
    if (!work_queue_has_unclaimed())
        return;
    struct wakeups wakeups;
    wakeups.count = 0;
    work_queue_lock();
    ensure_watchers_and_unlock(&wakeups);
}

static bool has_use_for(unsigned slot, bool counts_unclaimed)
{
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
        const struct job *job = thread_set_has(&team->threads, slot) ? first_open(team) : NULL;
        if (job && (counts_unclaimed || job->is_claimed))
            return true;
    }
    return false;
}

void work_queue_vacate(unsigned slot, bool is_falling_asleep)
{
    if (is_falling_asleep && host_slot() == slot)
        atomic_store_explicit(&queue.host_slot, NO_SLOT, memory_order_relaxed);
    if (work_queue_is_empty())
        return;
    struct wakeups wakeups;
    wakeups.count = 0;
    work_queue_lock();
    if (has_use_for(slot, is_falling_asleep))
        slot_watch(slot, &wakeups);
    ensure_watchers_and_unlock(&wakeups);
}

void work_queue_clear(void)
{
    while (queue.teams) {
        set_claimed(queue.teams->oldest, true);
        unlink_job(queue.teams->oldest);
    }
}
