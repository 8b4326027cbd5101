/* Properties of the distribution, with threads simulated one step at a time. */
#include "scheduler/chunk.h"

#include "tests/support/random.h"
#include "tests/support/session.h"

enum { MOST_SIMULATED = 512 };

static struct range ranges[MOST_SIMULATED];

static void sizes_follow_the_rule(void **state)
{
    (void)state;
    assert_int_equal(chunk_size(0, 4), 0);
    assert_int_equal(chunk_size(1, 512), 1);
    assert_int_equal(chunk_size(100, 4), 13);
    assert_int_equal(chunk_size(4096, 4), 128);
    assert_int_equal(chunk_size(4097, 4), 513);
    assert_int_equal(chunk_size(1 << 20, 4), 1024);
    assert_int_equal(chunk_size(UINT64_MAX, 512), 256 * 512);
}

static struct distribution distribution;
static struct cursor routes[MOST_SIMULATED];

static void start_distribution(uint64_t count, unsigned threads, unsigned range_count)
{
    distribution = (struct distribution){threads, range_count, 1, .ranges = ranges};
    distribution_init(&distribution, count);
    for (unsigned i = 0; i < threads; i++)
        routes[i] = (struct cursor){i % range_count, range_count};
}

/* Threads take turns at random. Each range must hand out its indices without gap or overlap. */
static void assert_dealt_once(uint64_t count, unsigned threads, uint64_t *seed)
{
    start_distribution(count, threads,
                       1 + (unsigned)random_below(seed, count < threads ? count : threads));
    uint64_t next[MOST_SIMULATED] = {0};
    for (unsigned i = 1; i < distribution.range_count; i++)
        next[i] = ranges[i - 1].end;
    assert_int_equal(ranges[distribution.range_count - 1].end, count);
    struct chunk chunk;
    for (uint64_t left = count; left > 0;) {
        struct cursor *cursor = &routes[random_below(seed, threads)];
        bool is_dealt = distribution_next(&distribution, cursor, false, &chunk);
        uint64_t size = chunk.end - chunk.first;
        assert_true(is_dealt && (distribution.open_ranges == 0) == (size == left) && size > 0 &&
                    size <= UINT64_C(256) * threads && chunk.first == next[cursor->range] &&
                    chunk.end <= ranges[cursor->range].end);
        next[cursor->range] = chunk.end;
        left -= size;
    }
    for (unsigned i = 0; i < threads; i++)
        assert_false(distribution_next(&distribution, &routes[i], i % 2, &chunk));
}

static void every_index_is_dealt_once(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned threads = 1; threads <= MOST_SIMULATED; threads++) {
        assert_dealt_once(threads, threads, &seed);
        assert_dealt_once(1 + random_below(&seed, 1 << random_below(&seed, 24)), threads, &seed);
    }
    for (unsigned count = 1; count < 300; count++)
        assert_dealt_once(count, 1 + count % 7, &seed);
    assert_dealt_once((UINT64_C(1) << 32) + 12345, 61, &seed);
    assert_dealt_once((UINT64_C(1) << 35) + 1, 512, &seed);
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
    start_distribution(count, threads, threads);
    uint64_t clocks[MOST_SIMULATED] = {0}, total = 0, longest = 1;
    for (uint64_t dealt = 0; dealt < count;) {
        unsigned thread = 0;
        for (unsigned i = 1; i < threads; i++)
            thread = clocks[i] < clocks[thread] ? i : thread;
        struct chunk chunk;
        assert_true(distribution_next(&distribution, &routes[thread], false, &chunk));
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
        cmocka_unit_test(uneven_indices_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
