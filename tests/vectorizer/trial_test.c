/* While scalar and vector code are timed against each other, every group still runs once. */
#include "driver/code/trial.h"
#include "tests/support/session.h"
#include "tests/support/skipping.h"

#include <string.h>

enum { GROUPS = 1000, FAILING_GROUP = 40 };

static unsigned runs[GROUPS], groups_run_by[2];

static int32_t count_runs(void *fails, bool candidate, uint64_t first, uint64_t end)
{
    assert_true(first < end);
    for (uint64_t group = first; group < end; group++)
        runs[group]++;
    groups_run_by[candidate] += end - first;
    return fails && first <= FAILING_GROUP && FAILING_GROUP < end;
}

static void each_group_runs_once(void **state)
{
    (void)state;
    const struct trial_sides trial_sides = {"run", "the candidate", count_runs, NULL};
    for (uint64_t chunk = 1; chunk <= GROUPS; chunk += 1 + chunk / 3) {
        struct trial trial = {0};
        memset(runs, 0, sizeof runs);
        memset(groups_run_by, 0, sizeof groups_run_by);
        for (uint64_t first = 0; first < GROUPS; first += chunk)
            assert_success(trial_run(&trial, &trial_sides, first,
                                     first + chunk < GROUPS ? first + chunk : GROUPS));
        for (size_t group = 0; group < GROUPS; group++)
            assert_int_equal(runs[group], 1);
        assert_true(groups_run_by[0] > 0);
        assert_int_equal(groups_run_by[1] > 0, chunk > 1);
    }
}

static void a_failure_is_passed_on(void **state)
{
    (void)state;
    const struct trial_sides trial_sides = {"run", "the candidate", count_runs, "fails"};
    assert_int_equal(trial_run(&(struct trial){0}, &trial_sides, 0, GROUPS), 1);
}

/* A ragged loop of gathers has a candidate. A group that ran twice would add twice. */
static void both_sides_give_the_same_results(void **state)
{
    (void)state;
    enum { ITEMS = 1 << 15 };
    static cl_uint links[ITEMS], sums[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        links[i] = i * 2654435761U >> 17;
    cl_kernel kernel = build_kernel("kernel void run(global uint *sums, global const uint *links) {"
                                    "  uint i = get_global_id(0), at = i;"
                                    "  for (uint n = links[i] % 30; n; n--) at = links[at];"
                                    "  sums[i] += at; }",
                                    NULL, "run");
    cl_mem out = create_buffer(sizeof sums, sums), in = create_buffer(sizeof links, links);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    for (int round = 0; round < 3; round++)
        launch_1d(kernel, ITEMS, 0);
    read_buffer(out, sizeof sums, sums);
    for (cl_uint i = 0; i < ITEMS; i++) {
        cl_uint at = i;
        for (cl_uint n = links[i] % 30; n; n--)
            at = links[at];
        assert_int_equal(sums[i], 3 * at);
    }
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseMemObject(in));
}

int main(void)
{
    choose_for_named_cpu();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_group_runs_once),
        cmocka_unit_test(a_failure_is_passed_on),
        cmocka_unit_test(both_sides_give_the_same_results),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
