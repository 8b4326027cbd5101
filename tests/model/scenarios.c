/* This file is instrumented like the pool. A job lies on the heap, and is freed when it is done, so
 * that any later use of it is a fault. */
#include "tests/model/scenarios.h"

#include "scheduler/scheduler.h"
#include "tests/model/explore.h"

enum { SMALL = 1, LONG = 1000000, FAILURE = -5, MOST_TASKS = 3 };

struct task {
    struct work work;
    struct job job;
    unsigned number;
    unsigned runs; /* a bit for each index */
    bool has_started;
    void (*body)(struct task *task); /* for each index, or NULL */
    uint64_t absent;                 /* indices that have not come to meet */
    int status;
    struct task *next;
};

static struct waiter waiters[MOST_TASKS];
static uint64_t is_pending[MOST_TASKS];

static int run_indices(const struct work *work, uint64_t first, uint64_t end,
                       const struct workspace *workspace)
{
    (void)workspace;
    struct task *task = (struct task *)work;
    for (uint64_t index = first; index < end; index++) {
        if (index >= work->count || task->runs & 1U << index)
            model_fail("an index runs twice, or is none of the job's");
        if (task->body)
            task->body(task);
        task->runs |= 1U << index;
    }
    return task->status;
}

static void note_start(struct job *job)
{
    struct task *task = (struct task *)job->work;
    if (task->has_started)
        model_fail("a job starts twice");
    task->has_started = true;
}

static struct job *end_task(struct job *job, int status)
{
    struct task *task = (struct task *)job->work, *next = task->next;
    if (status != task->status || (!status && task->runs != (1U << task->work.count) - 1))
        model_fail("a job ends before its indices, or with the wrong status");
    if (job->started && !task->has_started)
        model_fail("a job ends without a start");
    unsigned number = task->number;
    virtual_free(task);
    is_pending[number] = false;
    waiter_release(&waiters[number]);
    return next ? &next->job : NULL;
}

/* Each is a stream of its own. */
static struct task *make_task(unsigned number, unsigned count, uint64_t time,
                              void (*body)(struct task *task))
{
    struct task *task = virtual_malloc(sizeof *task);
    *task = (struct task){
        .work = {run_indices, count, .nanoseconds = time},
        .job = {&task->work, scheduler_team(), &waiters[number], .done = end_task},
        .number = number,
        .body = body,
        .absent = count,
    };
    waiter_init(&waiters[number], &waiters[number], 0, 0);
    is_pending[number] = true;
    return task;
}

static void start_threads(void)
{
    scheduler_hold();
    scheduler_start();
}

enum manner { BLOCK, SUBMIT_THEN_WAIT, SUBMIT_THEN_SLEEP };

static void run_task(struct task *task, enum manner manner)
{
    struct waiter *waiter = &waiters[task->number];
    if (manner != BLOCK)
        scheduler_submit(&task->job);
    if (manner == SUBMIT_THEN_SLEEP)
        waiter_park(waiter);
    else
        scheduler_wait(waiter, manner == BLOCK ? &task->job : NULL);
}

/* Ends only if each index has a thread. */
static void meet(struct task *task)
{
    task->absent--;
    model_await_zero(&task->absent);
}

/* Like a kernel that polls for what a later command writes. */
static void await_second_task(struct task *task)
{
    (void)task;
    model_await_zero(&is_pending[1]);
}

/* Like a native kernel that calls clWaitForEvents, for a job that it may not run itself. */
static void block_on_second_task(struct task *task)
{
    if (task->absent-- < task->work.count)
        return;
    struct task *second = make_task(1, 1, SMALL, NULL);
    second->job.stream = second;
    run_task(second, SUBMIT_THEN_WAIT);
}

#define HOST(name)                                                                                 \
    static void run_##name(void);                                                                  \
    static void *name(void *unused)                                                                \
    {                                                                                              \
        start_threads();                                                                           \
        run_##name();                                                                              \
        return unused;                                                                             \
    }                                                                                              \
    static void run_##name(void)

HOST(small_jobs_left_alone)
{
    run_task(make_task(0, 1, SMALL, NULL), SUBMIT_THEN_SLEEP);
    run_task(make_task(1, 1, SMALL, NULL), SUBMIT_THEN_SLEEP);
}

HOST(small_jobs_awaited_out_of_order)
{
    scheduler_submit(&make_task(0, 1, SMALL, NULL)->job);
    run_task(make_task(1, 1, SMALL, NULL), SUBMIT_THEN_WAIT);
    model_await_zero(&is_pending[0]);
}

static void *second_host(void *unused)
{
    run_task(make_task(1, 1, SMALL, NULL), SUBMIT_THEN_SLEEP);
    return unused;
}

HOST(two_hosts)
{
    model_start_host(second_host, 0);
    run_task(make_task(0, 1, SMALL, NULL), BLOCK);
}

HOST(a_loop_awaited)
{
    struct task *task = make_task(0, scheduler_team()->size, LONG, NULL);
    task->job.started = note_start;
    run_task(task, SUBMIT_THEN_WAIT);
}

HOST(a_loop_with_stealing)
{
    run_task(make_task(0, 10, LONG, NULL), BLOCK);
}

HOST(a_loop_that_fails)
{
    struct task *task = make_task(0, 4, LONG, NULL);
    task->status = FAILURE;
    run_task(task, BLOCK);
}

HOST(all_meet_without_the_host)
{
    run_task(make_task(0, scheduler_team()->size, LONG, meet), SUBMIT_THEN_SLEEP);
}

HOST(all_meet_in_a_loop_thought_small)
{
    run_task(make_task(0, scheduler_team()->size, SMALL, meet), SUBMIT_THEN_WAIT);
}

HOST(all_meet_behind_another_job)
{
    scheduler_submit(&make_task(0, 1, SMALL, NULL)->job);
    run_task(make_task(1, scheduler_team()->size, LONG, meet), BLOCK);
    model_await_zero(&is_pending[0]);
}

HOST(a_chain_of_loops)
{
    struct task *first = make_task(0, 2, LONG, NULL), *second = make_task(1, 2, LONG, meet);
    first->next = second;
    first->job.stream = second->job.stream;
    scheduler_submit(&first->job);
    scheduler_wait(&waiters[1], NULL);
    model_await_zero(&is_pending[0]);
}

/* The loop may call the very thread that was to watch for the other job. */
HOST(a_sub_device_awaits_another_job)
{
    static struct team pair = {{{6}}, 2, .is_confined = true};
    struct task *first = make_task(0, 2, LONG, await_second_task);
    struct task *second = make_task(1, 1, SMALL, NULL);
    first->job.team = &pair;
    scheduler_submit(&second->job);
    scheduler_submit(&first->job);
    model_await_zero(&is_pending[0]);
}

HOST(a_job_blocks_in_the_driver)
{
    run_task(make_task(0, 1, SMALL, block_on_second_task), SUBMIT_THEN_WAIT);
}

HOST(a_member_blocks_in_the_driver)
{
    run_task(make_task(0, 3, LONG, block_on_second_task), SUBMIT_THEN_SLEEP);
}

HOST(threads_end_and_start_again)
{
    run_task(make_task(0, 1, SMALL, NULL), SUBMIT_THEN_WAIT);
    scheduler_let_go();
    start_threads();
    run_task(make_task(1, 1, SMALL, NULL), SUBMIT_THEN_SLEEP);
}

#define ONE "core:1 pu:1"
#define TWO "core:2 pu:1"
#define THREE "core:3 pu:1"
#define TWO_CLUSTERS_OF_ONE "pack:2 [numa] core:1 pu:1"
#define TWO_CLUSTERS_OF_TWO "pack:2 [numa] core:2 pu:1"
#define ON(host, machine, ...) {#host "/" #machine, host, machine, .preemptions = __VA_ARGS__}

const struct scenario scenarios[] = {
    ON(small_jobs_left_alone, ONE, UNBOUNDED),
    ON(small_jobs_left_alone, TWO, UNBOUNDED),
    ON(small_jobs_awaited_out_of_order, ONE, UNBOUNDED),
    ON(small_jobs_awaited_out_of_order, TWO, UNBOUNDED),
    ON(two_hosts, ONE, UNBOUNDED),
    ON(two_hosts, TWO, UNBOUNDED, .is_unpinned = true),
    ON(a_loop_awaited, TWO, UNBOUNDED),
    ON(a_loop_awaited, TWO_CLUSTERS_OF_ONE, UNBOUNDED),
    ON(a_loop_awaited, TWO_CLUSTERS_OF_TWO, 1),
    ON(a_loop_with_stealing, TWO, UNBOUNDED),
    ON(a_loop_that_fails, TWO, UNBOUNDED),
    ON(all_meet_without_the_host, TWO, UNBOUNDED),
    ON(all_meet_without_the_host, THREE, 1),
    ON(all_meet_in_a_loop_thought_small, TWO, UNBOUNDED),
    ON(all_meet_behind_another_job, TWO, UNBOUNDED),
    ON(a_chain_of_loops, TWO, 1),
    ON(a_sub_device_awaits_another_job, THREE, 1),
    ON(a_job_blocks_in_the_driver, ONE, UNBOUNDED),
    ON(a_member_blocks_in_the_driver, TWO, 1),
    ON(threads_end_and_start_again, ONE, UNBOUNDED),
    {0},
};
