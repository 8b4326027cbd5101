/* The scheduler's interface, without OpenCL. */
#include "base/cpu.h"
#include "scheduler/scheduler.h"
#include "scheduler/workspace.h"
#include "tests/support/patience.h"
#include "tests/support/random.h"
#include "tests/support/session.h"
#include "weft/abi.h"

#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <string.h>

enum { MOST_INDICES = 2500, SECOND = 1000000000 };

struct probe {
    struct work work;
    struct job job;
    struct waiter waiter;
    atomic_uint starts, ends, arrivals;
    int status;
    unsigned char runs[MOST_INDICES];
    pthread_t runner;
};

static struct probe *probe_of(struct job *job)
{
    return (struct probe *)job->work;
}

static void count_start(struct job *job)
{
    atomic_fetch_add(&probe_of(job)->starts, 1);
}

static struct job *release_waiter(struct job *job, int status)
{
    struct probe *probe = probe_of(job);
    probe->status = status;
    atomic_fetch_add(&probe->ends, 1);
    waiter_release(&probe->waiter);
    return NULL;
}

static void prepare(struct probe *probe, struct work work)
{
    *probe = (struct probe){.work = work};
    probe->job =
        (struct job){&probe->work, scheduler_team(), probe, 1, count_start, .done = release_waiter};
    waiter_init(&probe->waiter, probe, 1, 1);
}

enum manner { BLOCK, SUBMIT_THEN_WAIT, RUN_THEN_WAIT, SUBMIT_THEN_SLEEP, MANNER_COUNT };

static int run_probe(struct probe *probe, enum manner manner)
{
    if (manner == RUN_THEN_WAIT)
        scheduler_submit_or_run(&probe->job);
    else if (manner != BLOCK)
        scheduler_submit(&probe->job);
    if (manner == SUBMIT_THEN_SLEEP)
        waiter_park(&probe->waiter);
    else
        scheduler_wait(&probe->waiter, manner == BLOCK ? &probe->job : NULL);
    return probe->status;
}

static int run_work(struct work work, enum manner manner)
{
    struct probe probe;
    prepare(&probe, work);
    return run_probe(&probe, manner);
}

#define RUN_FUNCTION(name)                                                                         \
    static int name(const struct work *work __attribute__((unused)),                               \
                    uint64_t first __attribute__((unused)), uint64_t end __attribute__((unused)),  \
                    const struct workspace *workspace __attribute__((unused)))

RUN_FUNCTION(mark_indices)
{
    for (uint64_t i = first; i < end; i++)
        ((struct probe *)work)->runs[i]++;
    return first < end ? 0 : -1;
}

/* Returns NULL if each index of each job ran once. */
static void *run_random_jobs(void *seed)
{
    atomic_uint correction = 0;
    for (unsigned round = 0; round < 150; round++) {
        struct probe probe;
        uint64_t count = 1 + random_below(seed, MOST_INDICES >> random_below(seed, 12));
        prepare(&probe, (struct work){.run = mark_indices,
                                      .count = count,
                                      .nanoseconds = UINT64_C(1) << random_below(seed, 22),
                                      .correction = round % 3 ? NULL : &correction,
                                      .is_predictable = random_below(seed, 2)});
        if (run_probe(&probe, random_below(seed, MANNER_COUNT)) || probe.starts != 1 ||
            probe.ends != 1)
            return seed;
        for (uint64_t i = 0; i < MOST_INDICES; i++)
            if (probe.runs[i] != (i < count))
                return seed;
        if (round % 16 == 0)
            usleep((useconds_t)random_below(seed, 200)); /* about when threads park */
    }
    return NULL;
}

static void every_index_runs_once_for_many_hosts(void **state)
{
    (void)state;
    uint64_t seeds[] = {1, 2, 3, 4};
    assert_null(run_random_jobs(&seeds[0]));
    pthread_t hosts[COUNT_OF(seeds)];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        assert_int_equal(pthread_create(&hosts[i], NULL, run_random_jobs, &seeds[i]), 0);
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        void *failure;
        pthread_join(hosts[i], &failure);
        assert_null(failure);
    }
}

RUN_FUNCTION(fail_always)
{
    return -42;
}

static void a_failure_drops_the_rest(void **state)
{
    (void)state;
    struct work endless = {.run = fail_always, .count = UINT64_C(1) << 60, .nanoseconds = SECOND};
    for (enum manner manner = 0; manner < MANNER_COUNT; manner++)
        assert_int_equal(run_work(endless, manner), -42);
}

static bool holds_only(const char *bytes, size_t size, char value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

RUN_FUNCTION(use_workspace)
{
    char *parts[] = {workspace->local_memory, workspace->arena, workspace->print_buffer};
    size_t sizes[] = {work->local_bytes, work->arena_bytes, work->print_bytes};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        memset(parts[i], (char)(first + i), sizes[i]);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        memset(parts[i] - WEFT_PADDING, -1, WEFT_PADDING);
        memset(parts[i] + sizes[i], -1, WEFT_PADDING);
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if ((uintptr_t)parts[i] % WEFT_ALIGNMENT ||
            !holds_only(parts[i], sizes[i], (char)(first + i)))
            return -1;
    return 0;
}

static void workspaces_are_private_padded_and_may_be_refused(void **state)
{
    (void)state;
    struct work work = {use_workspace, 4, 1001, 3, 77, .nanoseconds = SECOND};
    assert_int_equal(run_work(work, BLOCK), 0);
    const size_t too_much[] = {(size_t)1 << 60, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(too_much); i++) {
        work.arena_bytes = too_much[i];
        assert_int_equal(run_work(work, SUBMIT_THEN_WAIT), WORK_OUT_OF_MEMORY);
    }
    work.arena_bytes = 5 << 20;
    assert_int_equal(run_work(work, SUBMIT_THEN_SLEEP), 0);
}

RUN_FUNCTION(check_float_mode)
{
    volatile float smallest = FLT_MIN, one = 1;
    volatile float half = smallest / 2, sum = one + FLT_EPSILON / 4;
    bool is_flushed = half == 0;
    return is_flushed == (work->float_mode == FLOAT_MODE_FLUSH_TO_ZERO) && sum == 1 ? 0 : -1;
}

static void the_float_mode_is_set_and_the_hosts_restored(void **state)
{
    (void)state;
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    struct float_state before = float_state_get();
    for (unsigned i = 0; i < 4 * MANNER_COUNT; i++) {
        struct work work = {check_float_mode, i & 1 ? 1 : 100, .is_predictable = true,
                            .float_mode = i & 2 ? FLOAT_MODE_IEEE : FLOAT_MODE_FLUSH_TO_ZERO};
        assert_int_equal(run_work(work, i / 4), 0);
        struct float_state after = float_state_get();
        assert_memory_equal(&after, &before, sizeof before);
    }
    fesetround(FE_TONEAREST);
}

RUN_FUNCTION(meet_all_threads)
{
    return meet(&((struct probe *)work)->arrivals, (unsigned)work->count) ? 0 : -1;
}

static void all_threads_take_part_whether_the_host_waits_or_not(void **state)
{
    (void)state;
    struct work work = {meet_all_threads, scheduler_team()->size, .nanoseconds = SECOND};
    for (unsigned i = 0; i < 2 * MANNER_COUNT; i++) {
        assert_int_equal(run_work(work, i / 2), 0);
        usleep(i % 2 * 2000);
    }
}

#ifndef WEFT_OPENMP

/* The first chunk is long, but ends without company. */
RUN_FUNCTION(dawdle_then_meet)
{
    if (first == 0)
        return usleep(1000);
    return meet(&((struct probe *)work)->arrivals, scheduler_team()->size) ? 0 : -1;
}

static void threads_come_to_work_that_was_thought_small(void **state)
{
    (void)state;
    struct work work = {meet_all_threads, scheduler_team()->size, .nanoseconds = 1};
    assert_int_equal(run_work(work, SUBMIT_THEN_WAIT), 0);
    assert_int_equal(run_work(work, BLOCK), 0);
    work = (struct work){dawdle_then_meet, work.count + 1, .nanoseconds = 1};
    assert_int_equal(run_work(work, SUBMIT_THEN_SLEEP), 0);
}

#ifdef __linux__
/* The slot that the host has left must not stay reserved for it. */
static void threads_come_when_the_host_has_moved(void **state)
{
    (void)state;
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    struct work work = {meet_all_threads, scheduler_team()->size, .nanoseconds = 1};
    for (int cpu = 0, moves = 0; cpu < CPU_SETSIZE && moves < 2; cpu++) {
        if (!CPU_ISSET(cpu, &all))
            continue;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
        usleep(2000);
        assert_int_equal(moves++ ? run_work(work, BLOCK)
                                 : run_work((struct work){meet_all_threads, 1, .nanoseconds = 1},
                                            SUBMIT_THEN_WAIT),
                         0);
    }
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}
#endif

RUN_FUNCTION(note_runner)
{
    ((struct probe *)work)->runner = pthread_self();
    return 0;
}

static void *run_tiny_work(void *probe)
{
    prepare(probe, (struct work){note_runner, 1, .nanoseconds = 10, .is_predictable = true});
    run_probe(probe, RUN_THEN_WAIT);
    return NULL;
}

static void tiny_work_stays_with_a_host_that_has_the_stack(void **state)
{
    (void)state;
    static struct probe probe;
    run_tiny_work(&probe);
    assert_true(pthread_equal(probe.runner, pthread_self()));
#if !defined __SANITIZE_THREAD__ && !defined _WIN32 /* they enlarge stacks */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_t host;
    assert_int_equal(pthread_create(&host, &attributes, run_tiny_work, &probe), 0);
    pthread_join(host, NULL);
    assert_false(pthread_equal(probe.runner, host));
#endif
}

RUN_FUNCTION(dawdle)
{
    return usleep(1000);
}

static void a_guess_that_was_too_low_is_corrected(void **state)
{
    (void)state;
    atomic_uint correction = 0;
    struct work work = {dawdle, 2, .nanoseconds = 1000, &correction, .is_predictable = true};
    assert_int_equal(run_work(work, RUN_THEN_WAIT), 0);
    work.run = meet_all_threads;
    work.count = scheduler_team()->size > 1 ? 2 : 1;
    assert_int_equal(run_work(work, RUN_THEN_WAIT), 0);
}

static void a_host_runs_only_what_it_waits_for(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 100; round++) {
        struct probe other, own;
        prepare(&other, (struct work){.run = note_runner, .count = 1});
        prepare(&own, other.work);
        scheduler_submit(&other.job);
        run_probe(&own, SUBMIT_THEN_WAIT);
        waiter_park(&other.waiter);
        assert_false(pthread_equal(other.runner, pthread_self()));
    }
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once_for_many_hosts),
        cmocka_unit_test(a_failure_drops_the_rest),
        cmocka_unit_test(workspaces_are_private_padded_and_may_be_refused),
        cmocka_unit_test(the_float_mode_is_set_and_the_hosts_restored),
        cmocka_unit_test(all_threads_take_part_whether_the_host_waits_or_not),
#ifndef WEFT_OPENMP
        cmocka_unit_test(threads_come_to_work_that_was_thought_small),
#ifdef __linux__
        cmocka_unit_test(threads_come_when_the_host_has_moved),
#endif
        cmocka_unit_test(tiny_work_stays_with_a_host_that_has_the_stack),
        cmocka_unit_test(a_guess_that_was_too_low_is_corrected),
        cmocka_unit_test(a_host_runs_only_what_it_waits_for),
#endif
    };
    scheduler_hold();
    return scheduler_start() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
