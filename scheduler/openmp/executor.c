/* The scheduler's interface on the host's OpenMP pool. The thread that makes a job ready runs it in
 * a parallel region before it returns, so there is no thread of the driver's own, and no queue. */
#include "scheduler/scheduler.h"
#include "scheduler/workspace.h"

#include <omp.h>

/* OMP_SCHEDULE deals blocks of indices, since a call of the work for each would be slow. */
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
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, form_whole_team);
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

/* Jobs that `done` submits wait here, or a graph would recurse as deep as it is long. */
static _Thread_local struct job *deferred;
static _Thread_local bool is_in_done;

void scheduler_submit(struct job *job)
{
    if (is_in_done) {
        job->newer = deferred;
        deferred = job;
        return;
    }
    while (job) {
        if (job->started)
            job->started(job);
        int status = run_in_parallel(job->work);
        is_in_done = true;
        job = job->done(job, status);
        is_in_done = false;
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
    bool was_in_done = is_in_done;
    is_in_done = false;
    scheduler_submit(job);
    is_in_done = was_in_done;
    waiter_park(waiter);
}
