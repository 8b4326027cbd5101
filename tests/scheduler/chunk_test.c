/* Properties of the distribution, with threads simulated one step at a time. */
#include "scheduler/chunk.h"

#include "tests/support/machines.h"
#include "tests/support/random.h"
#include "tests/support/session.h"

#include <string.h>

enum { MOST_SIMULATED = 512 };

static struct range ranges[MOST_SIMULATED];
static _Atomic uint64_t notices[MOST_SIMULATED];
static struct placement placement;
static struct distribution distribution;
static struct cursor routes[MOST_SIMULATED];

static void sizes_follow_the_rule(void **state)
{
    (void)state;
    assert_int_equal(chunk_size(0, 4), 0);
    assert_int_equal(chunk_size(1, 512), 1);
    assert_int_equal(chunk_size(100, 1), 25);
    assert_int_equal(chunk_size(100, 2), 25);
    assert_int_equal(chunk_size(100, 128), 13);
    assert_int_equal(chunk_size(1024, 4), 128);
    assert_int_equal(chunk_size(1025, 4), 257);
    assert_int_equal(chunk_size(1 << 20, 4), 1024);
    assert_int_equal(chunk_size(UINT64_MAX, 512), 256 * 512);
}

static int place(const char *shape, unsigned threads)
{
    static struct machine machine;
    imagine_machine(&machine, shape, "0-", NULL);
    return place_threads(&placement, &machine, threads, &(struct affinity_setting){0});
}

/* The first `planned` threads get a range. */
static void start_distribution(uint64_t count, unsigned planned)
{
    distribution =
        (struct distribution){&placement, ranges, notices, .thread_count = placement.thread_count};
    for (unsigned i = 0; i < planned; i++)
        thread_set_add(&distribution.planned, i);
    memset(ranges, 1, sizeof ranges);
    distribution_init(&distribution, count);
    for (unsigned i = 0; i < placement.thread_count; i++)
        routes[i] =
            (struct cursor){i, 1, MOST_GRAINS, .notice = (uint32_t)notices[i], .may_keep = true};
}

/* Threads take turns at random. */
static void assert_dealt_once(uint64_t count, uint64_t *seed)
{
    static bool is_dealt[MOST_GRAINS];
    unsigned threads = placement.thread_count;
    start_distribution(count, 1 + (unsigned)random_below(seed, count < threads ? count : threads));
    uint64_t grains = distribution.grain_count;
    assert_in_range(grains, 1, MOST_GRAINS);
    assert_in_range(count - (grains - 1) * distribution.grain, 1, distribution.grain);
    memset(is_dealt, false, grains);
    struct chunk chunk;
    for (uint64_t left = grains; left > 0; left -= chunk.end - chunk.first) {
        struct cursor *cursor = &routes[random_below(seed, threads)];
        cursor->may_keep = random_below(seed, 4);
        assert_true(distribution_next(&distribution, cursor, &chunk));
        assert_in_range(chunk.end, chunk.first + 1, grains);
        assert_true((chunk.end - chunk.first - 1) * distribution.grain < UINT64_C(256) * threads);
        assert_null(memchr(is_dealt + chunk.first, true, chunk.end - chunk.first));
        memset(is_dealt + chunk.first, true, chunk.end - chunk.first);
    }
    assert_false(distribution_has_grains(&distribution));
    for (unsigned i = 0; i < threads; i++)
        assert_false(distribution_next(&distribution, &routes[i], &chunk));
}

static void every_index_is_dealt_once(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned threads = 1; threads <= MOST_SIMULATED; threads += 1 + threads / 4) {
        assert_true(place(threads % 2 ? "pack:3 [numa] l3:2 core:5 pu:2" : "core:4 pu:1", threads));
        assert_dealt_once(threads, &seed);
        for (unsigned i = 0; i < 8; i++)
            assert_dealt_once(1 + random_below(&seed, 1 << random_below(&seed, 18)), &seed);
    }
    assert_true(place("pack:2 [numa] core:2 pu:1", 0));
    assert_dealt_once((UINT64_C(1) << 28) + 12345, &seed);
    assert_dealt_once(UINT64_MAX, &seed);
}

/* One thread takes all, while the others stay away. */
static void a_thread_leaves_its_node_only_when_that_is_empty(void **state)
{
    (void)state;
    static const char *const shapes[] = {TWO_SOCKETS, EIGHT_NODES, NODES_WITHOUT_CPUS};
    static const unsigned node_sizes[] = {16, 4, 4};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        assert_true(place(shapes[i], 0));
        for (unsigned thread = 0; thread < placement.thread_count; thread++) {
            start_distribution(UINT64_C(50) * placement.thread_count, placement.thread_count);
            uint32_t node_grains = 50 * node_sizes[i], taken = 0;
            for (struct chunk chunk; distribution_next(&distribution, &routes[thread], &chunk);) {
                assert_int_equal(chunk.first / node_grains == thread / node_sizes[i],
                                 taken < node_grains);
                taken += chunk.end - chunk.first;
            }
            assert_int_equal(taken, distribution.grain_count);
        }
    }
}

/* The thief's node has 10 grains left, and the other node 200. */
static void a_short_range_keeps_no_thief_on_its_node(void **state)
{
    (void)state;
    assert_true(place("pack:2 [numa] core:2 pu:1", 0));
    for (unsigned short_count = 9; short_count <= 10; short_count++) {
        start_distribution(400, 4);
        distribution.short_count = short_count;
        ranges[0].word += 100;
        ranges[1].word += 90;
        struct chunk chunk;
        assert_true(distribution_next(&distribution, &routes[0], &chunk));
        assert_int_equal(chunk.first >= 200, short_count == 10);
    }
}

enum shape { EVEN, RISING, FALLING, ONE_HEAVY };

static uint64_t cost_of(enum shape shape, uint64_t index, uint64_t count)
{
    const uint64_t costs[] = {1, index + 1, count - index, index == 0 ? count / 64 + 1 : 1};
    return costs[shape];
}

/* The work over what the threads could have done until the last one ended, in percent. */
static uint64_t simulate(enum shape shape, uint64_t count, unsigned threads)
{
    assert_true(place("core:32 pu:1", threads));
    start_distribution(count, threads);
    uint64_t clocks[MOST_SIMULATED] = {0}, total = 0, longest = 1;
    for (uint64_t dealt = 0; dealt < count;) {
        unsigned thread = 0;
        for (unsigned i = 1; i < threads; i++)
            thread = clocks[i] < clocks[thread] ? i : thread;
        struct chunk chunk;
        assert_true(distribution_next(&distribution, &routes[thread], &chunk));
        for (uint64_t index = chunk.first; index < chunk.end; index++, dealt++) {
            clocks[thread] += cost_of(shape, index, count);
            total += cost_of(shape, index, count);
        }
        longest = clocks[thread] > longest ? clocks[thread] : longest;
    }
    return 100 * total / (longest * threads);
}

static void uneven_indices_balance(void **state)
{
    (void)state;
    for (unsigned threads = 2; threads <= 32; threads *= 2) {
        for (enum shape shape = EVEN; shape <= ONE_HEAVY; shape++) {
            assert_in_range(simulate(shape, UINT64_C(8) * threads, threads), 80, 100);
            assert_in_range(simulate(shape, UINT64_C(2000) * threads, threads), 90, 100);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_follow_the_rule),
        cmocka_unit_test(every_index_is_dealt_once),
        cmocka_unit_test(a_thread_leaves_its_node_only_when_that_is_empty),
        cmocka_unit_test(a_short_range_keeps_no_thief_on_its_node),
        cmocka_unit_test(uneven_indices_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
