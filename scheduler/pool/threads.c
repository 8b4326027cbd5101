/* When the driver's threads start and end, where they are pinned, and what fork leaves of them. */
#include "base/log.h"
#include "base/os/clock.h"
#include "base/os/lock.h"
#include "base/os/thread.h"
#include "scheduler/pool/timing.h"
#include "scheduler/pool/work_queue.h"
#include "scheduler/pool/worker.h"
#include "scheduler/workspace.h"
#include "topology/topology.h"

static struct {
    struct mutex mutex;
    /* Under `mutex`. */
    struct thread_set running;
    struct thread_set confined; /* those that have been in a sub-device */
    thread_handle handles[MOST_THREADS];
    /* Written under `mutex`, and read without it too. */
    atomic_uint holders;
    atomic_bool are_all_running;
} threads;

static struct team whole_team;

static void lock_for_fork(void)
{
    mutex_lock(&threads.mutex);
    work_queue_lock();
}

static void unlock_after_fork(void)
{
    work_queue_unlock();
    mutex_unlock(&threads.mutex);
}

static void reset_slots(void)
{
    for (unsigned slot = 0; slot < whole_team.size; slot++) {
        atomic_init(&slots[slot].word, 0);
        slots[slot].parking = (struct parking){0};
    }
}

/* The child has none of the threads, and starts its own with its first job. */
static void forget_threads(void)
{
    threads.running = (struct thread_set){0};
    atomic_store(&threads.are_all_running, false);
    reset_slots();
    work_queue_clear();
    unlock_after_fork();
}

static void form_whole_team(void)
{
    whole_team.size = topology_placement()->thread_count;
    for (unsigned slot = 0; slot < whole_team.size; slot++)
        thread_set_add(&whole_team.threads, slot);
    reset_slots();
    watch_for_fork(lock_for_fork, unlock_after_fork, forget_threads);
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
    mutex_lock(&threads.mutex);
    for (unsigned slot = 0; slot < whole_team.size; slot++) {
        if (!thread_set_has(&team->threads, slot) || thread_set_has(&threads.confined, slot))
            continue;
        thread_set_add(&threads.confined, slot);
        if (thread_set_has(&threads.running, slot))
            place(slot);
    }
    mutex_unlock(&threads.mutex);
}

static void *run_thread(void *slot)
{
    worker_run((unsigned)((struct slot *)slot - slots));
    return NULL;
}

static bool start_thread(unsigned slot)
{
    char name[THREAD_NAME_BYTES];
    snprintf(name, sizeof name, "weft-%u", slot);
    thread_handle thread = thread_start(name, run_thread, &slots[slot]);
    if (!thread)
        return false;
    threads.handles[slot] = thread;
    thread_set_add(&threads.running, slot);
    place(slot);
    return true;
}

bool worker_replace(unsigned slot)
{
    mutex_lock(&threads.mutex);
    bool is_replaced = start_thread(slot);
    mutex_unlock(&threads.mutex);
    if (is_replaced)
        topology_unpin(thread_self());
    return is_replaced;
}

bool scheduler_start(void)
{
    if (atomic_load_explicit(&threads.are_all_running, memory_order_acquire))
        return true;
    unsigned count = scheduler_team()->size, slot = 0;
    mutex_lock(&threads.mutex);
    while (slot < count && (thread_set_has(&threads.running, slot) || start_thread(slot)))
        slot++;
    atomic_store(&threads.are_all_running, slot == count);
    mutex_unlock(&threads.mutex);
    return slot == count;
}

void scheduler_hold(void)
{
    scheduler_team();
    mutex_lock(&threads.mutex);
    atomic_fetch_add(&threads.holders, 1);
    mutex_unlock(&threads.mutex);
}

void scheduler_let_go(void)
{
    mutex_lock(&threads.mutex);
    bool is_last = atomic_fetch_sub(&threads.holders, 1) == 1;
    for (unsigned slot = 0; is_last && slot < whole_team.size; slot++)
        if (thread_set_has(&threads.running, slot))
            unpark(&slots[slot].parking);
    mutex_unlock(&threads.mutex);
    if (is_last)
        workspace_trim(false);
}

bool worker_park(unsigned slot)
{
    if (atomic_load(&threads.holders) > 0) {
        park(&slots[slot].parking, NEVER);
        return true;
    }
    if (park(&slots[slot].parking, clock_nanoseconds() + LINGER_TIME))
        return true;
    mutex_lock(&threads.mutex);
    bool is_ending = atomic_load(&threads.holders) == 0 && slot_word(slot) == 0;
    if (is_ending) {
        thread_set_remove(&threads.running, slot);
        atomic_store(&threads.are_all_running, false);
    }
    mutex_unlock(&threads.mutex);
    return !is_ending;
}
