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

static void reset_seats(void)
{
    for (unsigned seat = 0; seat < whole_team.size; seat++) {
        atomic_init(&seats[seat].state, SEAT_PARKED);
        seats[seat].parking = (struct parking){0};
    }
}

/* The child has none of the threads, and starts its own with its first job. */
static void forget_threads(void)
{
    threads.running = (struct thread_set){0};
    atomic_store(&threads.are_all_running, false);
    reset_seats();
    work_queue_clear();
    unlock_after_fork();
}

static void form_whole_team(void)
{
    whole_team.size = topology_placement()->thread_count;
    for (unsigned seat = 0; seat < whole_team.size; seat++)
        thread_set_add(&whole_team.threads, seat);
    reset_seats();
    watch_for_fork(lock_for_fork, unlock_after_fork, forget_threads);
}

struct team *scheduler_team(void)
{
    static struct once once;
    run_once(&once, form_whole_team);
    return &whole_team;
}

static void place(unsigned seat)
{
    const struct placement *placement = topology_placement();
    const struct cpu *cpu = placement->cpus[seat];
    bool should_pin =
        placement->is_pinned || (placement->may_pin && thread_set_has(&threads.confined, seat));
    if (should_pin && topology_pin(threads.handles[seat], cpu)) {
        log_message(LOG_THREADS, "thread %u is pinned to CPU %u", seat, cpu->number);
    } else {
        topology_unpin(threads.handles[seat]);
        log_message(LOG_THREADS, "thread %u is not pinned%s", seat,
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
    for (unsigned seat = 0; seat < whole_team.size; seat++) {
        if (!thread_set_has(&team->threads, seat) || thread_set_has(&threads.confined, seat))
            continue;
        thread_set_add(&threads.confined, seat);
        if (thread_set_has(&threads.running, seat))
            place(seat);
    }
    mutex_unlock(&threads.mutex);
}

static void *run_thread(void *seat)
{
    worker_run((unsigned)((struct seat *)seat - seats));
    return NULL;
}

static bool start_thread(unsigned seat)
{
    char name[THREAD_NAME_BYTES];
    snprintf(name, sizeof name, "weft-%u", seat);
    thread_handle thread = thread_start(name, run_thread, &seats[seat]);
    if (!thread)
        return false;
    threads.handles[seat] = thread;
    thread_set_add(&threads.running, seat);
    place(seat);
    return true;
}

bool worker_replace(unsigned seat)
{
    mutex_lock(&threads.mutex);
    bool is_replaced = start_thread(seat);
    mutex_unlock(&threads.mutex);
    if (is_replaced)
        topology_unpin(thread_self());
    return is_replaced;
}

bool scheduler_start(void)
{
    if (atomic_load_explicit(&threads.are_all_running, memory_order_acquire))
        return true;
    unsigned count = scheduler_team()->size, seat = 0;
    mutex_lock(&threads.mutex);
    while (seat < count && (thread_set_has(&threads.running, seat) || start_thread(seat)))
        seat++;
    atomic_store(&threads.are_all_running, seat == count);
    mutex_unlock(&threads.mutex);
    return seat == count;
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
    for (unsigned seat = 0; is_last && seat < whole_team.size; seat++)
        if (thread_set_has(&threads.running, seat))
            unpark(&seats[seat].parking);
    mutex_unlock(&threads.mutex);
    if (is_last)
        workspace_trim(false);
}

bool worker_park(unsigned seat)
{
    if (atomic_load(&threads.holders) > 0) {
        park(&seats[seat].parking, NEVER);
        return true;
    }
    if (park(&seats[seat].parking, clock_nanoseconds() + LINGER_TIME))
        return true;
    mutex_lock(&threads.mutex);
    bool is_ending = atomic_load(&threads.holders) == 0 && seat_state(seat) == SEAT_PARKED;
    if (is_ending) {
        thread_set_remove(&threads.running, seat);
        atomic_store(&threads.are_all_running, false);
    }
    mutex_unlock(&threads.mutex);
    return !is_ending;
}
