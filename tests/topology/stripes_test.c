/* The policy for memory, on machines that hwloc makes up. */
#include "topology/stripes.h"

#include "tests/support/machines.h"
#include "tests/support/random.h"

#define MIB ((size_t)1 << 20)

static struct machine machine;
static struct placement placement;
static struct stripe stripes[8];

static void place(const char *shape, const char *mask, unsigned threads, enum affinity_mode mode)
{
    imagine_machine(&machine, shape, mask, NULL);
    assert_true(
        place_threads(&placement, &machine, threads, &(struct affinity_setting){.mode = mode}));
}

static unsigned cut(unsigned first_thread, unsigned end_thread, size_t first, size_t end)
{
    struct thread_set threads = {0};
    for (unsigned thread = first_thread; thread < end_thread; thread++)
        thread_set_add(&threads, thread);
    unsigned count = cut_stripes(&placement, &threads, first, end, stripes);
    assert_in_range(count, 0, nodes_to_fill(&placement, &threads));
    return count;
}

static void assert_stripe(unsigned index, size_t first, size_t end, int node)
{
    assert_int_equal(stripes[index].first, first);
    assert_int_equal(stripes[index].end, end);
    assert_int_equal(stripes[index].node, node);
}

static void two_sockets_get_their_threads_parts(void **state)
{
    (void)state;
    place(TWO_SOCKETS, "0-", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(0, 32, 0, 64 * MIB), 2);
    assert_stripe(0, 0, 32 * MIB, 0);
    assert_stripe(1, 32 * MIB, 64 * MIB, 1);
    place(TWO_SOCKETS, "0-19", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(0, 20, 0, 100 * MIB), 2);
    assert_stripe(0, 0, 80 * MIB, 0);
}

static void a_sub_device_keeps_to_its_nodes(void **state)
{
    (void)state;
    place(EIGHT_NODES, "0-", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(20, 24, 0, 4096), 1);
    assert_stripe(0, 0, 4096, 5);
    assert_int_equal(cut(7, 11, 8 * MIB, 16 * MIB), 2);
    assert_stripe(0, 8 * MIB, 10 * MIB, 1);
    assert_stripe(1, 10 * MIB, 16 * MIB, 2);
}

static void nodes_without_cpus_get_nothing(void **state)
{
    (void)state;
    place(NODES_WITHOUT_CPUS, "0-", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(machine.memory_bytes, 6 * (UINT64_C(1) << 30));
    assert_int_equal(cut(0, 16, 0, 64 * MIB), 4);
    for (unsigned i = 0; i < 4; i++)
        assert_stripe(i, 16 * MIB * i, 16 * MIB * (i + 1), (int)i);
}

static void the_first_touch_decides_where_threads_have_no_place(void **state)
{
    (void)state;
    place(TWO_SOCKETS, "0-", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(0, 32, 0, 3 * MIB), 0);
    assert_int_equal(cut(0, 0, 0, 64 * MIB), 0);
    place(TWO_SOCKETS, "16-", 0, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(0, 16, 0, 64 * MIB), 0);
    place(TWO_SOCKETS, "0-", 20, AFFINITY_AUTOMATIC);
    assert_int_equal(cut(0, 20, 0, 64 * MIB), 0);
    assert_int_equal(cut(0, 4, 0, 64 * MIB), 1); /* a sub-device pins them */
    place(TWO_SOCKETS, "0-", 0, AFFINITY_OFF);
    assert_int_equal(cut(0, 4, 0, 64 * MIB), 0);
}

static void each_threads_part_lies_on_its_node(void **state)
{
    (void)state;
    static const char *const shapes[] = {TWO_SOCKETS, EIGHT_NODES, NODES_WITHOUT_CPUS};
    uint64_t seed = 1;
    for (unsigned round = 0; round < 60; round++) {
        place(shapes[round % COUNT_OF(shapes)], "0-", 0, AFFINITY_AUTOMATIC);
        unsigned first = (unsigned)random_below(&seed, placement.thread_count);
        unsigned threads = 1 + (unsigned)random_below(&seed, placement.thread_count - first);
        size_t part = 3 * MIB + random_below(&seed, 1 << 30);
        unsigned count = cut(first, first + threads, 0, threads * part);
        assert_int_equal(stripes[count - 1].end, threads * part);
        for (unsigned i = 0; i < count; i++) {
            assert_int_equal(stripes[i].first, i ? stripes[i - 1].end : 0);
            assert_int_equal(stripes[i].first % STRIPE_UNIT, 0);
        }
        for (unsigned thread = 0, i = 0; thread < threads; thread++) {
            while (stripes[i].end < (thread + 1) * part - STRIPE_UNIT / 2)
                i++;
            assert_true(stripes[i].first <= thread * part + STRIPE_UNIT / 2);
            assert_int_equal(stripes[i].node, placement.cpus[first + thread]->node);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sockets_get_their_threads_parts),
        cmocka_unit_test(a_sub_device_keeps_to_its_nodes),
        cmocka_unit_test(nodes_without_cpus_get_nothing),
        cmocka_unit_test(the_first_touch_decides_where_threads_have_no_place),
        cmocka_unit_test(each_threads_part_lies_on_its_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
