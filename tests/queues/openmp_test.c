/* The OpenMP executor, run with OMP_NUM_THREADS=3 and OMP_SCHEDULE=static,1. */
#include "scheduler/scheduler.h"
#include "tests/queues/linux/threads.h"

#include <omp.h>

static void the_device_is_the_hosts_pool(void **state)
{
    (void)state;
    assert_int_equal(compute_units(session.device), 3);
    const cl_device_partition_property how[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    assert_status(clCreateSubDevices(session.device, how, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_success(clEnqueueBarrier(session.queue));
    assert_int_equal(find_driver_threads(NULL), 0);
}

static int expect_turns(const struct work *work, uint64_t first, uint64_t end,
                        const struct workspace *workspace)
{
    (void)work, (void)workspace;
    return end == first + 1 && (uint64_t)omp_get_thread_num() == first % 3 ? 0 : -1;
}

static int outcome = 1;

static struct job *note_outcome(struct job *job, int status)
{
    (void)job;
    outcome = status;
    return NULL;
}

static void indices_follow_the_schedule(void **state)
{
    (void)state;
    const struct work work = {.run = expect_turns, .count = 100};
    scheduler_submit(&(struct job){&work, scheduler_team(), .done = note_outcome});
    assert_int_equal(outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_is_the_hosts_pool),
        cmocka_unit_test(indices_follow_the_schedule),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
