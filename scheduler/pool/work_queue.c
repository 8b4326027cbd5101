/* The work queue, who gets what from it, and the plans of parallel loops. */
#include "scheduler/pool/work_queue.h"

#include "scheduler/pool/timing.h"

#include <string.h>

enum {
    /* Each watcher that takes a job enlists others, so a backlog wakes threads in a tree. */
    MOST_WATCHERS = 4,
    /* A host looks no further into a list for the jobs that it waits for. */
    MOST_JOBS_SEARCHED = 64,
};

static struct {
    alignas(CACHE_LINE_SPACING) struct mutex mutex;
    /* Under `mutex`. */
    struct team *teams; /* those with unclaimed jobs */
    struct parallel_for *loops;

    /* Hints, which anybody reads and writes. */
    _Atomic uint64_t burst_ends;                       /* threads are likely to spin until then */
    alignas(CACHE_LINE_SPACING) atomic_uint host_slot; /* of the last host to submit, if awake */

    /* Each unlocking writes these, before it looks for free slots; sequentially consistent. */
    alignas(CACHE_LINE_SPACING) _Atomic uint64_t stealable_at; /* NEVER while a look is claimed */
    _Atomic uint64_t wanted[THREAD_SET_WORDS];                 /* a thread_set */
} queue = {.host_slot = NO_SLOT, .stealable_at = NEVER};

#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define SET(field, value) (queue.field == (value) ? (void)0 : (void)(queue.field = (value)))

static void lock(void)
{
    mutex_lock_spinning(&queue.mutex);
}

static void unlock(void)
{
    mutex_unlock(&queue.mutex);
}

bool work_queue_wants(unsigned slot)
{
    return queue.wanted[slot / 64] >> slot % 64 & 1;
}

bool work_queue_claim_look(unsigned slot, bool is_first)
{
    uint64_t time = work_queue_wants(slot) ? queue.stealable_at : NEVER;
    return (is_first ? time != NEVER : clock_has_passed(time)) &&
           atomic_exchange(&queue.stealable_at, NEVER) != NEVER;
}

bool work_queue_is_crowded(unsigned slot)
{
    const struct placement *placement = topology_placement();
    return !placement->is_pinned || placement->is_oversubscribed ||
           (slot == queue.host_slot && slot_word(slot) & SLOT_AWAKE);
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

/* Adds up to `count` of `threads` to `chosen`, and returns the last, or NO_SLOT. It sets `bits` in
 * free slots, in those that spin first. Without bits it takes busy ones too, if it must. */
static unsigned enlist(const struct thread_set *threads, unsigned count, struct thread_set *chosen,
                       uintptr_t bits, struct thread_set *sleepers)
{
    const struct placement *placement = topology_placement();
    for (unsigned place = 1; place < count; place++)
        __builtin_prefetch(&slots[placement->wake_order[place]]);
    unsigned last = NO_SLOT;
    for (unsigned pass = 0; pass < (bits ? 2 : 3); pass++) {
        for (unsigned place = 0; count > 0 && place < placement->thread_count; place++) {
            unsigned slot = placement->wake_order[place];
            if (!thread_set_has(threads, slot) || thread_set_has(chosen, slot))
                continue;
            uintptr_t word = slot_word(slot);
            if (pass == 2 ||
                ((pass == 1 || word & SLOT_AWAKE) && slot_set(slot, word, bits, sleepers))) {
                thread_set_add(chosen, last = slot);
                count--;
            }
        }
    }
    return last;
}

static struct thread_set only(unsigned slot)
{
    struct thread_set set = {0};
    if (slot != NO_SLOT)
        thread_set_add(&set, slot);
    return set;
}

/* The members of an overdue loop may all be held up in a chunk, so watchers see to this too. */
static void grow_loops(struct thread_set *sleepers)
{
    for (struct parallel_for **link = &queue.loops, *loop; (loop = *link);) {
        if (!parallel_for_is_finished(loop) && !clock_has_passed(loop->overdue_at)) {
            link = &loop->next;
            continue;
        }
        *link = loop->next;
        if (distribution_has_grains(&loop->distribution)) {
            parallel_for_retain(loop, &loop->late);
            call_leaders(loop, ROLE_LATE_LEADER, sleepers);
        }
    }
}

static void publish(void)
{
    uint64_t earliest = NEVER;
    for (unsigned word = 0; 64 * word < topology_placement()->thread_count; word++) {
        uint64_t wanted = 0;
        for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
            wanted |= team->threads.words[word];
            earliest = LEAST(earliest, team->oldest->stealable_at);
        }
        for (const struct parallel_for *loop = queue.loops; loop; loop = loop->next) {
            wanted |= loop->late.words[word];
            earliest = LEAST(earliest, loop->overdue_at);
        }
        SET(wanted[word], wanted);
    }
    SET(stealable_at, earliest);
}

/* The thread in the host's slot would take the CPU from the host, so it is the last resort. */
static void review_and_unlock(void)
{
    const uintptr_t watching = SLOT_AWAKE | SLOT_WATCHING;
    struct thread_set sleepers = {0};
    grow_loops(&sleepers);
    publish();
    unsigned host = queue.host_slot;
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
        unsigned count = 0;
        for (const struct job *job = team->oldest; job && count < MOST_WATCHERS; job = job->newer)
            count++;
        struct thread_set chosen = only(host);
        if (enlist(&team->threads, count, &chosen, watching, &sleepers) == NO_SLOT &&
            host != NO_SLOT && thread_set_has(&team->threads, host))
            slot_set(host, slot_word(host), watching, &sleepers);
    }
    for (const struct parallel_for *loop = queue.loops; loop; loop = loop->next) {
        struct thread_set chosen = only(host);
        enlist(&loop->late, 1, &chosen, watching, &sleepers);
    }
    unlock();
    slots_unpark(&sleepers);
}

void work_queue_review(void)
{
    for (unsigned word = 0; 64 * word < topology_placement()->thread_count; word++) {
        if (queue.wanted[word]) {
            lock();
            review_and_unlock();
            return;
        }
    }
}

/* How many threads the job is worth. One that its thread can do alone in a moment wakes nobody,
 * unless such jobs keep coming. */
static unsigned members_for(const struct job *job, bool has_member)
{
    uint64_t time = expected_time(job->work);
    uint64_t members = LEAST(time / SLICE_TIME, LEAST(job->work->count, job->team->size));
    if (members <= 1)
        return 1;
    bool is_alone = has_member && time < WAKE_TIME && clock_has_passed(queue.burst_ends);
    queue.burst_ends = clock_nanoseconds() + spin_time() + WAKE_TIME;
    return is_alone ? 1 : (unsigned)members;
}

/* Calls all members but `first`, whose slot the caller holds. A host that still runs will most
 * likely wait for the job in a moment, so its slot is spared for it. NULL when out of memory. */
static struct parallel_for *start_loop(struct job *job, unsigned members, unsigned first,
                                       unsigned host)
{
    struct thread_set planned = members == job->team->size ? job->team->threads : only(host);
    thread_set_add(&planned, first);
    enlist(&job->team->threads, members - thread_set_count(&planned), &planned, 0, NULL);
    struct parallel_for *loop = parallel_for_create(job, &planned);
    if (!loop)
        return NULL;
    host = queue.host_slot;
    bool is_spared = host != NO_SLOT && !loop->is_confined && thread_set_has(&planned, host) &&
                     slot_word(host) == 0;
    loop->first_slot = first;
    loop->spared_slot = is_spared ? host : NO_SLOT;
    if (is_spared)
        call_later(loop, host);
    if (loop->overdue_at != NEVER) {
        lock();
        loop->next = queue.loops;
        queue.loops = loop;
        review_and_unlock();
    }
    struct thread_set sleepers = {0};
    call_leaders(loop, ROLE_LEADER, &sleepers);
    slots_unpark(&sleepers);
    return loop;
}

/* Takes a free slot, starts the loop from there, and hands the slot to its thread. */
static bool start_elsewhere(struct job *job, unsigned members, unsigned host)
{
    struct thread_set chosen = only(job->team->is_confined ? NO_SLOT : queue.host_slot);
    unsigned first = enlist(&job->team->threads, 1, &chosen, SLOT_TAKEN, NULL);
    if (first == NO_SLOT)
        return false;
    struct parallel_for *loop =
        work_queue_wants(first) ? NULL : start_loop(job, members, first, host);
    if (!loop) {
        work_queue_vacate(first, false);
        return false;
    }
    uintptr_t call = (uintptr_t)loop | ROLE_FIRST | SLOT_AWAKE;
    if (!(atomic_fetch_or(&slots[first].word, call) & SLOT_AWAKE))
        unpark(&slots[first].parking);
    return true;
}

void work_queue_add(struct job *job, unsigned slot)
{
    if (slot != NO_SLOT) {
        SET(host_slot, slot);
        /* The slot's thread only seems to spin: the host has the CPU. */
        if (slot_word(slot) == SLOT_AWAKE && topology_placement()->is_pinned && job->team->size > 1)
            slot_change(slot, SLOT_AWAKE, 0);
    }
    slot = job->team->is_confined ? NO_SLOT : slot;
    unsigned members = members_for(job, false);
    if (members > 1 && start_elsewhere(job, members, slot))
        return;
    uint64_t stealable_at = slot != NO_SLOT && members == 1 ? clock_nanoseconds() + GRACE_TIME : 0;
    lock();
    link_job(job, stealable_at);
    review_and_unlock();
}

void work_queue_place_host(unsigned slot)
{
    SET(host_slot, slot);
}

struct parallel_for *work_queue_begin(struct job *job, unsigned slot)
{
    unsigned members = members_for(job, true);
    bool is_whole = job->work->count == 1 || job->team->size == 1 ||
                    (members == 1 && job->work->is_predictable);
    return is_whole ? NULL : start_loop(job, members, slot, NO_SLOT);
}

/* The team's oldest job that the waiter may run, or NULL. `older` gets the one before it. */
static struct job *find_awaited(const struct team *team, const struct waiter *waiter,
                                struct job **older, bool *has_foreign)
{
    struct job *job = team->oldest;
    for (unsigned i = 0; job && i < MOST_JOBS_SEARCHED; i++, *older = job, job = job->newer) {
        if (!team->is_confined && waiter_awaits(waiter, job->stream, job->serial))
            return job;
        *has_foreign = *has_foreign || clock_has_passed(job->stealable_at);
    }
    return NULL;
}

/* Of two jobs it takes the one that fewer threads can run. */
struct job *work_queue_take(unsigned slot, const struct waiter *waiter, bool *has_foreign)
{
    lock();
    struct job *best = NULL, *before_best = NULL;
    for (const struct team *team = queue.teams; team; team = team->next_with_jobs) {
        if (!thread_set_has(&team->threads, slot) || (best && team->size > best->team->size))
            continue;
        struct job *older = NULL;
        struct job *job = waiter ? find_awaited(team, waiter, &older, has_foreign) : team->oldest;
        if (job && (waiter || clock_has_passed(job->stealable_at))) {
            best = job;
            before_best = older;
        }
    }
    uintptr_t spinning = SLOT_AWAKE | (slot_word(slot) & SLOT_WATCHING);
    bool is_taken = best && (waiter || slot_change(slot, spinning, SLOT_AWAKE | SLOT_TAKEN));
    if (is_taken)
        unlink_job(best, before_best);
    review_and_unlock();
    return is_taken ? best : NULL;
}

void work_queue_vacate(unsigned slot, bool is_falling_asleep)
{
    unsigned host = is_falling_asleep ? atomic_exchange(&queue.host_slot, NO_SLOT) : NO_SLOT;
    if (slot != NO_SLOT) {
        atomic_fetch_sub(&slots[slot].word, SLOT_TAKEN);
        call_again(slot);
    }
    if (host != NO_SLOT && host != slot)
        call_again(host);
    work_queue_review();
}

static void clear_in_child(void)
{
    while (queue.teams)
        unlink_job(queue.teams->oldest, NULL);
    queue.loops = NULL;
    memset(queue.wanted, 0, sizeof queue.wanted);
    unlock();
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(lock, unlock, clear_in_child);
}
