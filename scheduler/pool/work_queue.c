/* The work queue, and the decision how many threads a job is worth. */
#include "scheduler/pool/work_queue.h"

#include "base/os/clock.h"
#include "base/os/lock.h"
#include "scheduler/pool/launch.h"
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
    atomic_uint host_seat;        /* where a host last submitted, unless it has gone to sleep */
    _Atomic uint64_t last_shared; /* when a job was last worth several threads */

    /* The summary: written under `mutex`, read by idle threads without it (see seat.state). */
    alignas(CACHE_LINE_SPACING) _Atomic uint64_t ripe_at;    /* of no job earlier; NEVER if empty */
    alignas(CACHE_LINE_SPACING) atomic_uint unclaimed_count; /* a called launch leaves it alone */
} queue = {.host_seat = NO_SEAT, .ripe_at = NEVER};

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
    return atomic_load(&queue.ripe_at) == NEVER;
}

bool work_queue_has_unclaimed(void)
{
    return atomic_load(&queue.unclaimed_count) > 0;
}

bool work_queue_has_ripe(uint64_t now)
{
    return atomic_load(&queue.ripe_at) <= now;
}

static unsigned host_seat(void)
{
    return atomic_load_explicit(&queue.host_seat, memory_order_relaxed);
}

bool work_queue_is_crowded(unsigned seat)
{
    const struct placement *placement = topology_placement();
    return !placement->is_pinned || placement->is_oversubscribed ||
           (seat == host_seat() && !(seat_state(seat) & SEAT_LENT));
}

static void link_job(struct job *job, uint64_t ripe_at)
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
    job->ripe_at = ripe_at;
    if (ripe_at < atomic_load(&queue.ripe_at))
        atomic_store(&queue.ripe_at, ripe_at);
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
        atomic_store(&queue.ripe_at, NEVER);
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
    return !job->launch ||
           atomic_load_explicit(&job->launch->deal.open_shares, memory_order_relaxed) > 0;
}

/* Its first job with indices to deal. No more are dealt out than there are threads. */
static const struct job *first_open(const struct team *team)
{
    const struct job *job = team->oldest;
    while (job && !has_indices(job))
        job = job->newer;
    return job;
}

/* A launch that is planned for one thread. If the plan is wrong, that thread is held up in a chunk
 * and cannot call others. */
static bool is_solo(const struct job *job)
{
    return job->launch && job->launch->deal.share_count == 1;
}

/* The thread in the host's seat would take the CPU from the host, so it is the last resort. */
static void cover(const struct team *team, struct alarms *alarms)
{
    unsigned count = team->unclaimed_count < MOST_WATCHERS ? team->unclaimed_count : MOST_WATCHERS;
    if (count > 0 && !wake_watchers(team, count, host_seat(), alarms))
        wake_watcher(team, host_seat(), alarms);
    else if (count == 0 && is_solo(team->newest))
        wake_watchers(team, 1, host_seat(), alarms);
}

/* Restores the rule of work_queue.h, unlocks, and wakes those that were called meanwhile. */
static void cover_and_unlock(struct alarms *alarms)
{
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs)
        cover(team, alarms);
    work_queue_unlock();
    alarms_ring(alarms);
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

/* Gives the job a launch, unless one thread is sure to run it all. Returns the threads to plan
 * for. */
static unsigned plan(struct job *job, bool has_member, uint64_t now)
{
    uint64_t expected = expected_time(job->work);
    unsigned members = worthwhile_members(job, expected);
    if (members > 1 && !is_in_a_burst(now) && has_member && expected < WAKE_TIME)
        members = 1;
    bool is_whole = most_members(job) == 1 || (members == 1 && job->work->is_predictable);
    job->launch = is_whole ? NULL : launch_create(job, members, expected, now);
    return job->launch ? members : 1;
}

/* Calls the threads that a new launch lacks. A host that still runs will most likely wait for the
 * job in a moment, so its seat is kept for it. */
static bool call_members(struct job *job, unsigned count, unsigned caller_seat,
                         struct alarms *alarms)
{
    unsigned seat = host_seat();
    if (seat != NO_SEAT && seat != caller_seat && !job->team->is_confined &&
        seat_state(seat) == SEAT_PARKED)
        atomic_store_explicit(&job->launch->spared_seat, seat, memory_order_relaxed);
    return wake_members(job->launch, count, alarms);
}

void work_queue_add(struct job *job, unsigned seat)
{
    uint64_t now = clock_nanoseconds();
    unsigned members = plan(job, false, now);
    bool expects_host = seat != NO_SEAT && !job->team->is_confined;
    if (seat != NO_SEAT) {
        atomic_store_explicit(&queue.host_seat, seat, memory_order_relaxed);
        /* Its thread only seems to spin: this one has the CPU. */
        if (topology_placement()->is_pinned && job->team->size > 1)
            seat_dismiss(seat);
    }
    struct alarms alarms;
    alarms.count = 0;
    work_queue_lock();
    link_job(job, expects_host && members == 1 ? now + GRACE_TIME : 0);
    set_claimed(job, members > 1 && call_members(job, members - expects_host, NO_SEAT, &alarms));
    cover_and_unlock(&alarms);
}

static struct turn turn_in(struct job *job, unsigned seat, bool is_keeper)
{
    if (!job->launch)
        return (struct turn){.job = job};
    launch_retain(job->launch, 1);
    return (struct turn){.call = {job->launch, .rank = thread_set_rank(&job->team->threads, seat)},
                         .is_keeper = is_keeper};
}

struct turn work_queue_begin(struct job *job, unsigned seat)
{
    if (most_members(job) == 1)
        return (struct turn){.job = job};
    uint64_t now = clock_nanoseconds();
    unsigned members = plan(job, true, now);
    struct turn turn = turn_in(job, seat, true);
    if (!job->launch)
        return turn;
    struct alarms alarms;
    alarms.count = 0;
    work_queue_lock();
    link_job(job, members == 1 ? job->launch->overdue_at : 0);
    if (members > 1)
        call_members(job, members - 1, seat, &alarms);
    cover_and_unlock(&alarms);
    return turn;
}

/* Unlocks. */
static enum look claim(struct job *job, unsigned seat, bool is_guest, struct turn *turn)
{
    if (!job->is_claimed && is_solo(job))
        job->ripe_at = job->launch->overdue_at;
    set_claimed(job, true);
    if (!job->launch)
        unlink_job(job);
    *turn = turn_in(job, seat, is_guest);
    struct alarms alarms;
    alarms.count = 0;
    cover_and_unlock(&alarms);
    return LOOK_TURN;
}

static bool wants_a_thread(const struct job *job, uint64_t now)
{
    return job->ripe_at <= now && has_indices(job);
}

/* A team's oldest ripe job that nobody has claimed, or else its oldest ripe launch. Independent
 * jobs thus run side by side. There are no more claimed jobs than threads. */
static struct job *best_of_team(const struct team *team, uint64_t now)
{
    struct job *launch = NULL;
    for (struct job *job = team->oldest; job; job = job->newer) {
        if (!job->is_claimed)
            return job->ripe_at <= now ? job : launch;
        if (!launch && wants_a_thread(job, now))
            launch = job;
    }
    return launch;
}

static bool is_better(const struct job *job, const struct job *than)
{
    if (!than || job->is_claimed != than->is_claimed)
        return !than || !job->is_claimed;
    return job->team->size <= than->team->size; /* fewer others can run it */
}

enum look work_queue_take(unsigned seat, uint64_t now, struct turn *turn)
{
    enum look look = LOOK_NOTHING;
    struct job *best = NULL;
    work_queue_lock();
    for (struct team *team = queue.teams; team; team = team->next_with_jobs) {
        if (!thread_set_has(&team->threads, seat) || !first_open(team))
            continue;
        look = LOOK_UNRIPE;
        struct job *job = best_of_team(team, now);
        if (job && is_better(job, best))
            best = job;
    }
    if (best && seat_occupy(seat))
        return claim(best, seat, false, turn);
    work_queue_unlock();
    return look;
}

enum look work_queue_take_awaited(unsigned seat, const struct waiter *waiter, uint64_t now,
                                  struct turn *turn)
{
    enum look look = LOOK_NOTHING;
    work_queue_lock();
    for (struct team *team = queue.teams; team; team = team->next_with_jobs) {
        if (!thread_set_has(&team->threads, seat))
            continue;
        struct job *job = team->oldest;
        for (unsigned i = 0; job && i < MOST_JOBS_SEARCHED; i++, job = job->newer) {
            bool is_ripe = wants_a_thread(job, now);
            if (team->is_confined || !waiter_awaits(waiter, job->stream, job->serial)) {
                if (is_ripe)
                    look = LOOK_FOREIGN;
            } else if (is_ripe || !job->is_claimed) {
                return claim(job, seat, true, turn);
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

void work_queue_cover(void)
{
    if (!work_queue_has_unclaimed())
        return;
    struct alarms alarms;
    alarms.count = 0;
    work_queue_lock();
    cover_and_unlock(&alarms);
}

static bool has_use_for(unsigned seat, bool counts_unclaimed)
{
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
        const struct job *job = thread_set_has(&team->threads, seat) ? first_open(team) : NULL;
        if (job && (counts_unclaimed || job->is_claimed))
            return true;
    }
    return false;
}

void work_queue_vacate(unsigned seat, bool is_falling_asleep)
{
    if (is_falling_asleep && host_seat() == seat)
        atomic_store_explicit(&queue.host_seat, NO_SEAT, memory_order_relaxed);
    if (work_queue_is_empty())
        return;
    struct alarms alarms;
    alarms.count = 0;
    work_queue_lock();
    if (has_use_for(seat, is_falling_asleep))
        seat_watch(seat, &alarms);
    cover_and_unlock(&alarms);
}

void work_queue_clear(void)
{
    while (queue.teams) {
        set_claimed(queue.teams->oldest, true);
        unlink_job(queue.teams->oldest);
    }
}
