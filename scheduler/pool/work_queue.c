/* The work queue, and who gets what from it. */
#include "scheduler/pool/work_queue.h"

#include "base/os/clock.h"
#include "base/os/lock.h"
#include "scheduler/pool/timing.h"

enum {
    /* Each watcher that takes a job enlists others, so a backlog wakes threads in a tree. */
    MOST_WATCHERS = 4,
    /* A host looks no further into a list for the jobs that it waits for. */
    MOST_JOBS_SEARCHED = 64,
};

static struct {
    alignas(CACHE_LINE_SPACING) struct mutex mutex;
    /* Under `mutex`. */
    struct team *teams;         /* those with unclaimed jobs */
    struct parallel_for *loops; /* oldest first; each has a member or a call, so they are few */

    /* Hints, which anybody reads and writes, relaxed. */
    _Atomic uint64_t burst_ends;                       /* threads are likely to spin until then */
    alignas(CACHE_LINE_SPACING) atomic_uint host_slot; /* of the last host to submit, if awake */
    alignas(CACHE_LINE_SPACING) _Atomic uint64_t stealable_at; /* of nothing earlier */
} queue = {.host_slot = NO_SLOT, .stealable_at = NEVER};

#define HINT(name) atomic_load_explicit(&queue.name, memory_order_relaxed)
#define SET_HINT(name, value)                                                                      \
    (HINT(name) == (value) ? (void)0                                                               \
                           : atomic_store_explicit(&queue.name, value, memory_order_relaxed))

void work_queue_lock(void)
{
    mutex_lock_spinning(&queue.mutex);
}

void work_queue_unlock(void)
{
    mutex_unlock(&queue.mutex);
}

bool work_queue_has_stealable(void)
{
    return clock_has_passed(HINT(stealable_at));
}

bool work_queue_is_crowded(unsigned slot)
{
    const struct placement *placement = topology_placement();
    return !placement->is_pinned || placement->is_oversubscribed ||
           (slot == HINT(host_slot) && slot_word(slot) & SLOT_AWAKE);
}

static void link_job(struct job *job, uint64_t stealable_at)
{
    struct team *team = job->team;
    if (!team->oldest) {
        team->next_with_jobs = queue.teams;
        queue.teams = team;
    }
    job->newer = NULL;
    job->stealable_at = stealable_at;
    *(team->oldest ? &team->newest->newer : &team->oldest) = job;
    team->newest = job;
}

static void unlink_job(struct job *job, struct job *older)
{
    struct team *team = job->team, **link = &queue.teams;
    *(older ? &older->newer : &team->oldest) = job->newer;
    if (team->newest == job)
        team->newest = older;
    if (team->oldest)
        return;
    while (*link != team)
        link = &(*link)->next_with_jobs;
    *link = team->next_with_jobs;
}

/* Where the list of loops points to `loop`, or ends. */
static struct parallel_for **link_to(const struct parallel_for *loop)
{
    struct parallel_for **link = &queue.loops;
    while (*link != loop)
        link = &(*link)->newer;
    return link;
}

/* Returns when the loop must be looked at again. Its members may all be held up in a chunk, so a
 * watcher stands by for them. */
static uint64_t review_loop(struct parallel_for *loop, struct wakeups *wakeups)
{
    if (HINT(host_slot) == NO_SLOT && atomic_load(&loop->spared_slot) != NO_SLOT)
        wake_slot(loop, atomic_exchange(&loop->spared_slot, NO_SLOT), ROLE_MEMBER, wakeups);
    if (!atomic_load(&loop->may_grow))
        return NEVER;
    if (!clock_has_passed(loop->overdue_at))
        return loop->overdue_at;
    atomic_store(&loop->may_grow, false);
    loop->has_grown = distribution_has_grains(&loop->distribution, 0);
    if (loop->has_grown) {
        distribution_widen(&loop->distribution, &loop->planned);
        wake_leaders(loop, ROLE_LATE_LEADER, wakeups);
    }
    return NEVER;
}

/* The thread in the host's slot would take the CPU from the host, so it is the last resort. */
static void ensure_watchers(struct wakeups *wakeups)
{
    unsigned host_slot = HINT(host_slot);
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
        unsigned count = 0;
        for (const struct job *job = team->oldest; job && count < MOST_WATCHERS; job = job->newer)
            count++;
        if (!wake_watchers(&team->threads, count, host_slot, wakeups) && host_slot != NO_SLOT &&
            thread_set_has(&team->threads, host_slot))
            slot_watch_if(host_slot, 0, 0, wakeups);
    }
    for (const struct parallel_for *loop = queue.loops; loop; loop = loop->newer) {
        if (atomic_load(&loop->may_grow)) {
            struct thread_set others = thread_set_minus(&loop->job->team->threads, &loop->planned);
            wake_watchers(&others, 1, host_slot, wakeups);
        }
    }
}

static void review_and_unlock(struct wakeups *wakeups)
{
    uint64_t earliest = NEVER;
    for (struct parallel_for *loop = queue.loops; loop; loop = loop->newer) {
        uint64_t time = review_loop(loop, wakeups);
        earliest = time < earliest ? time : earliest;
    }
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs)
        earliest = team->oldest->stealable_at < earliest ? team->oldest->stealable_at : earliest;
    earliest = wakeups->has_missed ? 0 : earliest;
    SET_HINT(stealable_at, earliest);
    ensure_watchers(wakeups);
    work_queue_unlock();
    wakeups_send(wakeups);
}

void work_queue_review(void)
{
    work_queue_lock();
    review_and_unlock(&(struct wakeups){0});
}

void work_queue_follow_up(const struct wakeups *wakeups)
{
    wakeups_send(wakeups);
    if (wakeups->took_watcher)
        work_queue_review();
    if (wakeups->has_missed)
        SET_HINT(stealable_at, 0);
}

/* A job that its thread can do alone in a moment wakes nobody, unless such jobs keep coming. */
static unsigned members_for(const struct job *job, bool has_member)
{
    unsigned members = worthwhile_members(job);
    if (members == 1)
        return 1;
    bool is_alone =
        has_member && expected_time(job->work) < WAKE_TIME && clock_has_passed(HINT(burst_ends));
    uint64_t burst_ends = clock_nanoseconds() + spin_time() + WAKE_TIME;
    SET_HINT(burst_ends, burst_ends);
    return is_alone ? 1 : members;
}

/* Returns NULL when out of memory. A host that still runs will most likely wait for the job in a
 * moment, so its slot is spared for it. */
static struct parallel_for *plan(struct job *job, unsigned members, unsigned first, bool is_held)
{
    struct thread_set planned = choose_members(job->team, members, first);
    struct parallel_for *loop = parallel_for_create(job, &planned);
    if (!loop)
        return NULL;
    unsigned host_slot = HINT(host_slot);
    bool is_spared = host_slot != NO_SLOT && !job->team->is_confined &&
                     thread_set_has(&planned, host_slot) && slot_word(host_slot) == 0;
    loop->own_slot = is_held ? first : NO_SLOT;
    loop->host_slot = is_spared ? host_slot : NO_SLOT;
    atomic_init(&loop->spared_slot, loop->host_slot);
    return loop;
}

void work_queue_add(struct job *job, unsigned slot)
{
    if (slot != NO_SLOT) {
        SET_HINT(host_slot, slot);
        /* The slot's thread only seems to spin: the host has the CPU. */
        if (slot_word(slot) == SLOT_AWAKE && topology_placement()->is_pinned && job->team->size > 1)
            slot_change(slot, SLOT_AWAKE, 0);
    }
    slot = job->team->is_confined ? NO_SLOT : slot;
    unsigned members = members_for(job, false);
    struct parallel_for *loop = members > 1 ? plan(job, members, slot, false) : NULL;
    uint64_t stealable_at = slot != NO_SLOT && !loop ? clock_nanoseconds() + GRACE_TIME : 0;
    struct wakeups wakeups = {0};
    work_queue_lock();
    bool is_claimed = loop && !job->team->oldest && wake_leaders(loop, ROLE_LEADER, &wakeups);
    if (is_claimed)
        *link_to(NULL) = loop;
    else
        link_job(job, stealable_at);
    review_and_unlock(&wakeups);
    if (loop && !is_claimed)
        parallel_for_release(loop, NO_SLOT, 1);
}

struct assignment work_queue_begin(struct job *job, unsigned slot)
{
    unsigned members = members_for(job, true);
    bool is_whole = most_members(job) == 1 || (members == 1 && job->work->is_predictable);
    struct parallel_for *loop = is_whole ? NULL : plan(job, members, slot, true);
    if (!loop)
        return (struct assignment){.job = job};
    parallel_for_retain(loop, slot, 1);
    struct wakeups wakeups = {0};
    work_queue_lock();
    wake_leaders(loop, ROLE_LEADER, &wakeups);
    *link_to(NULL) = loop;
    review_and_unlock(&wakeups);
    return (struct assignment){.loop = loop, .should_end_job = true};
}

/* What the queue has for one slot. An unclaimed job goes before a loop, so that independent jobs
 * run side by side, and of two jobs the one that fewer threads can run. */
struct offer {
    struct job *job, *older;
    struct parallel_for *loop;
    unsigned uses; /* jobs and loops that need the slot, now or later; exact up to 2 */
    bool has_foreign;
};

static bool awaits(const struct waiter *waiter, const struct job *job)
{
    return !job->team->is_confined && waiter_awaits(waiter, job->stream, job->serial);
}

static void search_team(struct offer *offer, const struct team *team, const struct waiter *waiter)
{
    struct job *older = NULL, *job = team->oldest;
    offer->uses += job->newer ? 2 : 1;
    for (unsigned i = 1; waiter && !awaits(waiter, job); i++, older = job, job = job->newer) {
        offer->has_foreign = offer->has_foreign || clock_has_passed(job->stealable_at);
        if (!job->newer || i == MOST_JOBS_SEARCHED)
            return;
    }
    if ((waiter || clock_has_passed(job->stealable_at)) &&
        (!offer->job || team->size <= offer->job->team->size)) {
        offer->job = job;
        offer->older = older;
    }
}

/* `waiter` is NULL for the slot's own thread. */
static struct offer search(unsigned slot, const struct waiter *waiter)
{
    struct offer offer = {0};
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs)
        if (thread_set_has(&team->threads, slot))
            search_team(&offer, team, waiter);
    for (struct parallel_for *loop = queue.loops; loop; loop = loop->newer) {
        if (!thread_set_has(&loop->job->team->threads, slot))
            continue;
        if (!loop->has_grown && !thread_set_has(&loop->planned, slot)) {
            offer.uses += atomic_load(&loop->may_grow);
        } else if (distribution_has_grains(&loop->distribution, slot)) {
            offer.uses++;
            if (waiter && !awaits(waiter, loop->job))
                offer.has_foreign = true;
            else if (!offer.loop)
                offer.loop = loop;
        }
    }
    return offer;
}

static struct assignment accept_and_unlock(struct offer offer, unsigned slot, bool is_waiting)
{
    if (offer.job) {
        unlink_job(offer.job, offer.older);
    } else if (offer.loop) {
        parallel_for_retain(offer.loop, slot, 1);
        if (offer.loop->host_slot == slot)
            atomic_store_explicit(&offer.loop->spared_slot, NO_SLOT, memory_order_relaxed);
    }
    review_and_unlock(&(struct wakeups){0});
    return offer.job ? work_queue_begin(offer.job, slot)
                     : (struct assignment){.loop = offer.loop, .should_end_job = is_waiting};
}

struct assignment work_queue_take(unsigned slot)
{
    work_queue_lock();
    struct offer offer = search(slot, NULL);
    bool is_taken =
        (offer.job || offer.loop) && slot_change(slot, SLOT_AWAKE | SLOT_WATCHING, SLOT_FLAGS);
    if (offer.uses == is_taken)
        slot_clear(slot, SLOT_WATCHING);
    return accept_and_unlock(is_taken ? offer : (struct offer){0}, slot, false);
}

struct assignment work_queue_take_awaited(unsigned slot, const struct waiter *waiter,
                                          bool *has_foreign)
{
    work_queue_lock();
    struct offer offer = search(slot, waiter);
    *has_foreign = offer.has_foreign;
    return accept_and_unlock(offer, slot, true);
}

void work_queue_remove(struct parallel_for *loop)
{
    work_queue_lock();
    *link_to(loop) = loop->newer;
    review_and_unlock(&(struct wakeups){0});
}

void work_queue_vacate(unsigned slot, bool is_falling_asleep)
{
    struct wakeups wakeups = {0};
    /* The lock is taken only if it may save the waking of the slot's thread. */
    if (!is_falling_asleep && slot_word(slot) != (SLOT_TAKEN | SLOT_WATCHING)) {
        slot_free(slot, &wakeups);
        wakeups_send(&wakeups);
        return;
    }
    work_queue_lock();
    if (is_falling_asleep)
        SET_HINT(host_slot, NO_SLOT);
    if (slot != NO_SLOT) {
        if (search(slot, NULL).uses > 0)
            slot_watch_if(slot, 0, 0, &wakeups);
        else
            slot_clear(slot, SLOT_WATCHING);
        slot_free(slot, &wakeups);
    }
    review_and_unlock(&wakeups);
}

void work_queue_clear(void)
{
    while (queue.teams)
        unlink_job(queue.teams->oldest, NULL);
    queue.loops = NULL;
}
