/* Placement on Windows, macOS and other systems, on machines that hwloc makes up. */
#include "tests/support/machines.h"

static const struct affinity_setting automatic, on = {.mode = AFFINITY_ON};
static struct machine machine;
static struct placement placement;

static void place(enum cpu_control control, unsigned threads,
                  const struct affinity_setting *affinity)
{
    machine.control = control;
    assert_true(place_threads(&placement, &machine, threads, affinity));
}

/* hwloc makes up only symmetric machines, so the others are cut from larger ones. The L1d of a CPU
 * that is not `fast` has half the size. */
static void cut_machine(const char *shape, const char *kept, const char *fast)
{
    hwloc_topology_t topology = imagine_topology(shape, fast);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, fast ? fast : kept);
    for (hwloc_obj_t cache = NULL;
         (cache = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_L1CACHE, cache));)
        cache->attr->cache.size >>= !hwloc_bitmap_intersects(cache->cpuset, set);
    hwloc_bitmap_list_sscanf(set, kept);
    assert_int_equal(hwloc_topology_restrict(topology, set, 0), 0);
    free(machine.cpus);
    assert_true(describe_machine(&machine, topology, set));
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(topology);
}

static struct cpu_mask whole_machine(void)
{
    struct cpu_mask mask = {0};
    for (const struct cpu *cpu = machine.cpus; cpu < machine.cpus + machine.cpu_count; cpu++)
        mask.words[cpu->number / 64] |= UINT64_C(1) << cpu->number % 64;
    return mask;
}

/* `sizes` has the CPUs of each group, which are two to a core. */
static void check_groups(const unsigned *sizes, unsigned count)
{
    unsigned cpus = 0;
    place(CPUS_BY_GROUP, 0, &automatic);
    assert_true(placement.is_pinned);
    for (unsigned group = 0; group < count; group++)
        for (unsigned cpu = 0; cpu < sizes[group]; cpu++)
            assert_int_equal(placement.cpus[cpus++]->number, 64 * group + cpu);
    assert_int_equal(placement.thread_count, cpus);
    for (unsigned rank = 0; rank < cpus; rank++)
        assert_int_equal(placement.cpus[placement.wake_order[rank]]->number % 2, rank >= cpus / 2);

    place(CPUS_BY_GROUP, cpus / 2 + 1, &automatic);
    assert_false(placement.is_pinned);
    struct cpu_mask allowed = whole_machine(), reached = {0};
    for (unsigned thread = 0; thread < placement.thread_count; thread++) {
        unsigned group = placement.cpus[thread]->number / 64;
        struct cpu_mask mask = placement_roaming_mask(&machine, placement.cpus[thread], &allowed);
        reached.words[group] = mask.words[group];
        mask.words[group] = 0;
        assert_memory_equal(&mask, &(struct cpu_mask){0}, sizeof mask);
    }
    assert_memory_equal(&reached, &allowed, sizeof allowed);

    machine.control = CPUS_BY_MASK;
    reached = placement_roaming_mask(&machine, machine.cpus, &allowed);
    assert_memory_equal(&reached, &allowed, sizeof allowed);
}

static void two_unequal_groups_are_used_whole(void **state)
{
    (void)state;
    cut_machine("pack:2 [numa] l3:1 core:32 pu:2", "0-63,64-71", NULL);
    check_groups((const unsigned[]){64, 8}, 2);
}

static void four_unequal_groups_are_used_whole(void **state)
{
    (void)state;
    cut_machine("pack:4 [numa] l3:1 core:32 pu:2", "0-47,64-103,128-191,192-215", NULL);
    check_groups((const unsigned[]){48, 40, 64, 24}, 4);
}

static void a_mask_in_a_later_group_is_kept_to(void **state)
{
    (void)state;
    imagine_machine(&machine, "pack:2 [numa] l3:1 core:32 pu:2", "66-69", NULL);
    place(CPUS_BY_GROUP, 0, &automatic);
    assert_int_equal(placement.thread_count, 4);
    for (unsigned thread = 0; thread < 4; thread++)
        assert_int_equal(placement.cpus[thread]->number, 66 + thread);
}

/* Two performance cores with siblings, and eight efficiency cores. */
static void a_hybrid_laptop_has_its_smallest_l1_and_siblings_last(void **state)
{
    (void)state;
    const char *const shape = "l3:1 l1d:10(size=65536) core:1 pu:2";
    cut_machine(shape, "0-3,4,6,8,10,12,14,16,18", "0-3");
    assert_int_equal(machine.cache_bytes[DOMAIN_L1], 32768);
    place(CPUS_BY_GROUP, 0, &automatic);
    static const unsigned woken[] = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 1, 3};
    assert_int_equal(placement.thread_count, COUNT_OF(woken));
    for (size_t rank = 0; rank < COUNT_OF(woken); rank++)
        assert_int_equal(placement.cpus[placement.wake_order[rank]]->number, woken[rank]);
    cut_machine(shape, "0-3", "0-3");
    assert_int_equal(machine.cache_bytes[DOMAIN_L1], 65536);
}

static void apples_performance_cores_get_a_thread_each_in_clusters_by_l2(void **state)
{
    (void)state;
    static const struct {
        const char *cpus, *fast;
        unsigned threads, cluster_threads;
    } chips[] = {
        {"0-3,6-9", "6-9", 4, 4},                                /* M1 */
        {"0-1,6-8,12-14", "6-8,12-14", 6, 3},                    /* M1 Pro with 8 cores */
        {"0-3,6-17", "6-17", 12, 6},                             /* M3 Max */
        {"0-1,6-9,12-15,18-19,24-27,30-33", "6-15,24-33", 16, 4} /* M1 Ultra */
    };
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        cut_machine("l2:6 l1d:6 core:1 pu:1", chips[i].cpus, chips[i].fast);
        place(CPUS_BY_QUALITY, 0, i % 2 ? &on : &automatic);
        assert_false(placement.is_pinned || placement.may_pin);
        assert_int_equal(placement.thread_count, chips[i].threads);
        for (unsigned thread = 0; thread < placement.thread_count; thread++) {
            assert_int_equal(placement.cpus[thread]->performance, 1);
            assert_int_equal(placement.clusters[thread], thread / chips[i].cluster_threads);
        }
        place(CPUS_BY_QUALITY, machine.cpu_count, &automatic);
        assert_false(placement.is_pinned || placement.is_oversubscribed);
    }
}

static void another_system_gets_an_unpinned_thread_for_each_cpu(void **state)
{
    (void)state;
    static const struct affinity_setting list = {AFFINITY_LIST, 1, {2}};
    imagine_machine(&machine, "core:4 pu:2", "0-7", "0-3");
    place(CPUS_UNCONTROLLED, 0, &list);
    assert_int_equal(placement.thread_count, 8);
    assert_false(placement.is_pinned || placement.may_pin || placement.is_listed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_unequal_groups_are_used_whole),
        cmocka_unit_test(four_unequal_groups_are_used_whole),
        cmocka_unit_test(a_mask_in_a_later_group_is_kept_to),
        cmocka_unit_test(a_hybrid_laptop_has_its_smallest_l1_and_siblings_last),
        cmocka_unit_test(apples_performance_cores_get_a_thread_each_in_clusters_by_l2),
        cmocka_unit_test(another_system_gets_an_unpinned_thread_for_each_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
