/* The driver's threads: what they do, when they start and end, and where they are pinned. */
#include "scheduler/pool/worker.h"

#include "base/log.h"
#include "scheduler/pool/timing.h"
#include "scheduler/workspace.h"

static struct {
    struct mutex mutex;
    /* Under `mutex`. */
    thread_handle handles[MOST_THREADS]; /* of those that run */
    struct thread_set confined;          /* those that have been in a sub-device */
    /* Written under `mutex`, and read without it too. */
    atomic_uint holders;
    atomic_bool are_all_running;
} threads;

static struct team whole_team;

static void lock(void)
{
    mutex_lock(&threads.mutex);
}

static void unlock(void)
{
    mutex_unlock(&threads.mutex);
}

/* The loop, and the command around the work, are in the caller's cache. Asking for all their lines
 * at once takes the time of one miss. */
static struct job *answer_call(struct hold *hold, uintptr_t word)
{
    enum { LINE_BYTES = 64, COMMAND_BYTES = 7 * LINE_BYTES };
    struct parallel_for *loop = (struct parallel_for *)(word & -(uintptr_t)LOOP_ALIGNMENT);
    for (size_t offset = 0; offset < offsetof(struct parallel_for, root); offset += LINE_BYTES)
        __builtin_prefetch((const char *)loop + offset);
    for (size_t offset = 0; offset < COMMAND_BYTES; offset += LINE_BYTES)
        __builtin_prefetch((const char *)loop->job.work + offset);
    if (word & SLOT_WATCHING)
        work_queue_review();
    hold->kind = HOLD_WORKING;
    return assignment_join(loop, hold, word & ROLE_MASK, true);
}

static struct job *begin(struct hold *hold, struct job *job)
{
    hold->kind = HOLD_WORKING;
    return assignment_begin(job, hold, true);
}

/* A chain gives way to the jobs in the queue. */
static void follow_chain(struct hold *hold, struct job *job)
{
    unsigned slot = hold->slot;
    while (job && hold->slot != NO_SLOT && thread_set_has(&job->team->threads, slot) &&
           !work_queue_wants(slot) && slot_change(slot, SLOT_AWAKE, SLOT_AWAKE | SLOT_TAKEN))
        job = begin(hold, job);
    if (job)
        work_queue_add(job, NO_SLOT);
}

/* Spins until it has had an assignment, or returns false when the thread is to park. An unclaimed
 * job goes before a missed call, so that independent jobs run side by side. Each time that its time
 * is up, the slot steps down: from watching to spinning, and from there to sleep. */
static bool spin(struct hold *hold)
{
    unsigned slot = hold->slot;
    uint64_t time_up = clock_nanoseconds() + spin_time();
    for (uint64_t next_look = 0;; cpu_relax()) {
        uintptr_t word = slot_word(slot);
        if (word > SLOT_FLAGS) {
            follow_chain(hold, answer_call(hold, word));
            return true;
        }
        if (next_look && !(word & SLOT_AWAKE))
            return false;
        if (!clock_has_passed(next_look))
            continue;
        bool may_take = (!next_look || word == (SLOT_AWAKE | SLOT_WATCHING)) &&
                        work_queue_claim_look(slot, !next_look);
        struct job *job = may_take ? work_queue_take(slot, NULL, NULL) : NULL;
        if (job) {
            follow_chain(hold, begin(hold, job));
            return true;
        }
        uintptr_t step = word & SLOT_WATCHING ? SLOT_WATCHING : SLOT_AWAKE;
        if (!next_look) {
            call_again(slot);
        } else if (clock_has_passed(time_up) && slot_change(slot, word, word - step)) {
            if (step == SLOT_WATCHING)
                work_queue_review();
            time_up = clock_nanoseconds() + spin_time();
        } else if (work_queue_is_crowded(slot)) {
            thread_yield();
        }
        next_look = clock_nanoseconds() + SLICE_TIME;
    }
}

/* Sleeps until the slot's thread is unparked, or returns false if the thread is to end. */
static bool sleep_in(unsigned slot)
{
    workspace_trim(true);
    if (park(&slots[slot].parking, threads.holders > 0 ? NEVER : clock_nanoseconds() + LINGER_TIME))
        return true;
    lock();
    bool is_ending = threads.holders == 0 && slot_word(slot) == 0;
    if (is_ending) {
        threads.handles[slot] = 0;
        threads.are_all_running = false;
    }
    unlock();
    return !is_ending;
}

static void *run_thread(void *slot)
{
    struct hold hold = {(unsigned)((struct slot *)slot - slots), HOLD_RESTING};
    while (!hold_set(&hold))
        park(&(struct parking){0}, clock_nanoseconds() + LINGER_TIME);
    while (hold.slot != NO_SLOT && (spin(&hold) || sleep_in(hold.slot)))
        continue;
    return NULL;
}

/* The child has none of the threads, and starts its own with its first job. */
static void forget_threads(void)
{
    threads.are_all_running = false;
    for (unsigned slot = 0; slot < whole_team.size; slot++) {
        threads.handles[slot] = 0;
        slots[slot] = (struct slot){0};
    }
    unlock();
}

static void form_whole_team(void)
{
    whole_team.size = topology_placement()->thread_count;
    for (unsigned slot = 0; slot < whole_team.size; slot++)
        thread_set_add(&whole_team.threads, slot);
    watch_for_fork(lock, unlock, forget_threads);
}

struct team *scheduler_team(void)
{
    static struct once once;
    run_once(&once, form_whole_team);
    return &whole_team;
}

static void place(unsigned slot)
{
    const struct placement *placement = topology_placement();
    const struct cpu *cpu = placement->cpus[slot];
    bool should_pin =
        placement->is_pinned || (placement->may_pin && thread_set_has(&threads.confined, slot));
    if (should_pin && topology_pin(threads.handles[slot], cpu)) {
        log_message(LOG_THREADS, "thread %u is pinned to CPU %u", slot, cpu->number);
    } else {
        topology_let_roam(threads.handles[slot], cpu);
        log_message(LOG_THREADS, "thread %u is not pinned%s", slot,
                    should_pin ? ": the system refused" : "");
    }
}

bool scheduler_can_confine(void)
{
    return true;
}

void scheduler_confine(const struct team *team)
{
    lock();
    for (unsigned slot = 0; slot < whole_team.size; slot++) {
        if (!thread_set_has(&team->threads, slot) || thread_set_has(&threads.confined, slot))
            continue;
        thread_set_add(&threads.confined, slot);
        if (threads.handles[slot])
            place(slot);
    }
    unlock();
}

static bool start_thread(unsigned slot)
{
    char name[THREAD_NAME_BYTES];
    snprintf(name, sizeof name, "weft-%u", slot);
    thread_handle thread = thread_start(name, run_thread, &slots[slot]);
    if (!thread)
        return false;
    threads.handles[slot] = thread;
    place(slot);
    return true;
}

bool worker_replace(unsigned slot)
{
    lock();
    bool is_replaced = start_thread(slot);
    unlock();
    if (is_replaced)
        topology_unpin(thread_self());
    return is_replaced;
}

bool scheduler_start(void)
{
    if (threads.are_all_running)
        return true;
    unsigned count = scheduler_team()->size, slot = 0;
    lock();
    while (slot < count && (threads.handles[slot] || start_thread(slot)))
        slot++;
    threads.are_all_running = slot == count;
    unlock();
    return slot == count;
}

void scheduler_hold(void)
{
    scheduler_team();
    lock();
    threads.holders++;
    unlock();
}

void scheduler_let_go(void)
{
    lock();
    bool is_last = --threads.holders == 0;
    for (unsigned slot = 0; is_last && slot < whole_team.size; slot++)
        if (threads.handles[slot])
            unpark(&slots[slot].parking);
    unlock();
    if (is_last)
        workspace_trim(false);
}
