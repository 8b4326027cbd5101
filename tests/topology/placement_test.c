/* Placement and partitions, on machines that hwloc makes up. */
#include "topology/placement.h"

#include "tests/support/machines.h"
#include "tests/support/session.h"
#include "topology/partition.h"

/* Two sockets of two cores, with siblings numbered 0 and 1, or 0 and 4. */
#define ADJACENT_SIBLINGS "pack:2 [numa] l3:1 l2:2 l1d:1(size=49152) core:1 pu:2"
#define DISTANT_SIBLINGS ADJACENT_SIBLINGS "(indexes=0,4,1,5,2,6,3,7)"
#define LARGE_SERVER "pack:2 [numa] l3:12 l2:8 l1d:1 core:1 pu:2"

static const struct affinity_setting automatic, off = {.mode = AFFINITY_OFF},
                                                on = {.mode = AFFINITY_ON};
static struct machine machine;
static struct placement placement;

static void place(unsigned threads, const struct affinity_setting *affinity)
{
    assert_true(place_threads(&placement, &machine, threads, affinity));
}

static void assert_cpus(bool in_wake_order, const unsigned *numbers, size_t count)
{
    assert_int_equal(placement.thread_count, count);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(placement.cpus[in_wake_order ? placement.wake_order[i] : i]->number,
                         numbers[i]);
}

#define LIST(...) (const unsigned[]){__VA_ARGS__}, COUNT_OF(((const unsigned[]){__VA_ARGS__}))
#define assert_numbered(...) assert_cpus(false, LIST(__VA_ARGS__))
#define assert_woken(...) assert_cpus(true, LIST(__VA_ARGS__))

static void cores_come_before_siblings_in_both_numberings(void **state)
{
    (void)state;
    imagine_machine(&machine, ADJACENT_SIBLINGS, "0-7", NULL);
    assert_int_equal(machine.cache_bytes[DOMAIN_L1], 49152);
    place(0, &automatic);
    assert_numbered(0, 1, 2, 3, 4, 5, 6, 7);
    assert_woken(0, 2, 4, 6, 1, 3, 5, 7);
    place(4, &automatic);
    assert_numbered(0, 2, 4, 6);
    assert_int_equal(placement_thread_on(&placement, machine_cpu(&machine, 5)), 2);

    imagine_machine(&machine, DISTANT_SIBLINGS, "0-7", NULL);
    place(0, &automatic);
    assert_numbered(0, 4, 1, 5, 2, 6, 3, 7);
    assert_woken(0, 1, 2, 3, 4, 5, 6, 7);
    place(5, &automatic);
    assert_numbered(0, 4, 1, 2, 3);
}

static void threads_are_pinned_when_they_fill_the_mask(void **state)
{
    (void)state;
    imagine_machine(&machine, ADJACENT_SIBLINGS, "0-7", NULL);
    for (unsigned threads = 1; threads <= 16; threads++) {
        place(threads, &automatic);
        assert_int_equal(placement.is_pinned, threads == 4 || threads == 8);
        assert_int_equal(placement.is_oversubscribed, threads > 8);
        place(threads, &on);
        assert_true(placement.is_pinned);
        place(threads, &off);
        assert_false(placement.is_pinned || placement.may_pin);
    }
}

static void performance_cores_come_first(void **state)
{
    (void)state;
    /* Two efficiency cores without siblings, then two performance cores. */
    imagine_machine(&machine, "pack:1 core:4 pu:2", "0,2,4-7", "4-7");
    place(0, &automatic);
    assert_woken(4, 6, 0, 2, 5, 7);
    place(2, &automatic);
    assert_numbered(4, 6);
}

static void a_sparse_mask_is_kept_to(void **state)
{
    (void)state;
    imagine_machine(&machine, ADJACENT_SIBLINGS, "1,4-5,7", NULL);
    place(0, &automatic);
    assert_woken(1, 4, 7, 5);
    place(6, &automatic);
    assert_numbered(1, 1, 4, 4, 5, 7);
}

static void a_list_may_leave_the_mask(void **state)
{
    (void)state;
    static const struct affinity_setting list = {AFFINITY_LIST, 3, {6, 2, 3}};
    imagine_machine(&machine, ADJACENT_SIBLINGS, "0", NULL);
    machine.cpu_quota = 1;
    place(0, &list);
    assert_true(placement.is_pinned);
    assert_woken(2, 6, 3);
    assert_int_equal(placement_thread_on(&placement, machine_cpu(&machine, 7)), MOST_THREADS);
}

static void the_quota_caps_the_default(void **state)
{
    (void)state;
    imagine_machine(&machine, ADJACENT_SIBLINGS, "0-7", NULL);
    machine.cpu_quota = 3;
    place(0, &automatic);
    assert_numbered(0, 2, 4);
    assert_false(placement.is_pinned);
    place(8, &automatic);
    assert_int_equal(placement.thread_count, 8);
}

static struct thread_set all_threads(void)
{
    struct thread_set set = {0};
    for (unsigned thread = 0; thread < placement.thread_count; thread++)
        thread_set_add(&set, thread);
    return set;
}

static void a_cpu_of_unknown_core_is_its_own(void **state)
{
    (void)state;
    imagine_machine(&machine, "pack:1 pu:4", "0-3", NULL);
    place(0, &automatic);
    assert_woken(0, 1, 2, 3);
    struct thread_set all = all_threads();
    assert_int_equal(partition_by_domain(&all, &placement, DOMAIN_L2, (int[4]){0}), 0);
    place(1, &automatic);
    assert_false(placement.is_pinned);
}

static void domains_of_a_large_server_are_ranges(void **state)
{
    (void)state;
    imagine_machine(&machine, LARGE_SERVER, "0-383", NULL);
    place(0, &automatic);
    assert_int_equal(placement.thread_count, 384);
    static const unsigned sizes[] = {[DOMAIN_NUMA] = 192, [DOMAIN_L3] = 16, [DOMAIN_L2] = 2};
    for (enum domain domain = 0; domain < COUNT_OF(sizes); domain++) {
        struct thread_set all = all_threads();
        int part_of[384];
        unsigned count = partition_by_domain(&all, &placement, domain, part_of);
        assert_int_equal(count, sizes[domain] ? 384 / sizes[domain] : 0);
        for (unsigned i = 0; i < count; i++) {
            struct thread_set part = partition_part(&all, part_of, (int)i), expected = {0};
            for (unsigned j = 0; j < sizes[domain]; j++)
                thread_set_add(&expected, i * sizes[domain] + j);
            assert_memory_equal(&part, &expected, sizeof part);
        }
    }
}

static void even_parts_keep_cores_whole_while_there_are_enough(void **state)
{
    (void)state;
    imagine_machine(&machine, DISTANT_SIBLINGS, "0-7", NULL);
    place(0, &automatic);
    struct thread_set all = all_threads();
    int part_of[8];
    partition_evenly(&all, &placement, 3, part_of);
    assert_memory_equal(part_of, ((int[]){0, 0, 0, 0, 1, 1, 2, 2}), sizeof part_of);
    partition_evenly(&all, &placement, 6, part_of);
    assert_memory_equal(part_of, ((int[]){0, 0, 1, 2, 3, 3, 4, 5}), sizeof part_of);
}

static void clusters_have_about_the_square_root(void **state)
{
    (void)state;
    imagine_machine(&machine, LARGE_SERVER, "0-383", NULL);
    place(0, &automatic);
    assert_in_range(placement.cluster_count, 16, 24);
    for (unsigned cluster = 0; cluster < placement.cluster_count; cluster++) {
        unsigned first = placement.cluster_starts[cluster];
        assert_in_range(placement.cluster_starts[cluster + 1] - first, 16, 20);
        assert_true(placement.cluster_starts[cluster + 1] <= placement.nodes[first].end);
    }
    imagine_machine(&machine, "pack:1 l3:1 core:64 pu:1", "0-63", NULL);
    place(0, &automatic);
    for (unsigned thread = 0; thread < 64; thread++)
        assert_int_equal(placement.clusters[thread], thread / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_come_before_siblings_in_both_numberings),
        cmocka_unit_test(threads_are_pinned_when_they_fill_the_mask),
        cmocka_unit_test(performance_cores_come_first),
        cmocka_unit_test(a_sparse_mask_is_kept_to),
        cmocka_unit_test(a_list_may_leave_the_mask),
        cmocka_unit_test(the_quota_caps_the_default),
        cmocka_unit_test(a_cpu_of_unknown_core_is_its_own),
        cmocka_unit_test(domains_of_a_large_server_are_ranges),
        cmocka_unit_test(even_parts_keep_cores_whole_while_there_are_enough),
        cmocka_unit_test(clusters_have_about_the_square_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
