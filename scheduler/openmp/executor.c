/* The scheduler's interface on the host's OpenMP pool. The thread that makes a job ready runs it in
 * a parallel region before it returns, so there is no thread of the driver's own, and no queue. */
#include "base/os/lock.h"
#include "base/os/thread.h"
#include "scheduler/scheduler.h"
#include "scheduler/workspace.h"

#include <omp.h>

/* OMP_SCHEDULE distributes blocks of indices, since a call of the work for each would be slow. */
enum { BLOCKS_PER_THREAD = 64 };

/* Nanoseconds of work that do not pay for a parallel region. */
enum { REGION_TIME = 3000 };

static struct team whole_team;

static void form_whole_team(void)
{
    unsigned count = (unsigned)omp_get_max_threads();
    whole_team.size = count < MOST_THREADS ? count : MOST_THREADS;
    for (unsigned thread = 0; thread < whole_team.size; thread++)
        thread_set_add(&whole_team.threads, thread);
}

struct team *scheduler_team(void)
{
    static struct once once;
    run_once(&once, form_whole_team);
    return &whole_team;
}

bool scheduler_can_confine(void)
{
    return false;
}

/* OpenMP starts, places and ends its threads itself. */
void scheduler_confine(const struct team *team)
{
    (void)team;
}

void scheduler_hold(void)
{
}

void scheduler_let_go(void)
{
}

bool scheduler_start(void)
{
    return true;
}

static int run_in_parallel(const struct work *work)
{
    if (work->count == 1 || (work->is_predictable && work->nanoseconds < REGION_TIME))
        return workspace_run(work, 0, work->count);
    uint64_t block = (work->count - 1) / ((uint64_t)BLOCKS_PER_THREAD * whole_team.size) + 1;
    uint64_t block_count = (work->count - 1) / block + 1;
    int failure = 0;
#pragma omp parallel for schedule(runtime) reduction(min : failure)
    for (uint64_t i = 0; i < block_count; i++) {
        uint64_t end = i + 1 < block_count ? (i + 1) * block : work->count;
        int status = failure < 0 ? failure : workspace_run(work, i * block, end);
        failure = status < failure ? status : failure;
    }
    return failure;
}

/* While a thread is in a job's `done`, this points to the list where the jobs that it submits wait.
 * Otherwise a graph would recurse as deep as it is long. */
THREAD_VARIABLE(own_deferred, NULL)

void scheduler_submit(struct job *job)
{
    struct job **outer = thread_get(&own_deferred), *deferred = NULL;
    if (outer) {
        job->newer = *outer;
        *outer = job;
        return;
    }
    while (job) {
        if (job->started)
            job->started(job);
        int status = run_in_parallel(job->work);
        thread_set(&own_deferred, &deferred);
        job = job->done(job, status);
        thread_set(&own_deferred, NULL);
        if (!job && deferred) {
            job = deferred;
            deferred = job->newer;
        }
    }
}

void scheduler_submit_or_run(struct job *job)
{
    scheduler_submit(job);
}

void scheduler_wait(struct waiter *waiter, struct job *job)
{
    const void *outer = thread_get(&own_deferred);
    thread_set(&own_deferred, NULL);
    scheduler_submit(job);
    thread_set(&own_deferred, outer);
    waiter_park(waiter);
}
