/* Machines that hwloc makes up. */
#pragma once

#include "tests/support/session.h"
#include "topology/discovery.h"
#include "topology/placement.h"

#include <stdlib.h>

#define TWO_SOCKETS "pack:2 [numa(memory=1073741824)] l3:2 core:4 pu:2"
#define EIGHT_NODES "pack:2 l3:4 [numa(memory=1073741824)] core:4 pu:1"
/* Each socket has two nodes with CPUs, numbered 0 to 3 in all, and an expander without any. */
#define NODES_WITHOUT_CPUS                                                                         \
    "pack:2 [numa(memory=1073741824 indexes=0,1,4,2,3,5)] l3:2 [numa(memory=1073741824)] core:4 "  \
    "pu:1"

/* `fast` lists the performance cores' CPUs, or is NULL. */
static inline hwloc_topology_t imagine_topology(const char *shape, const char *fast)
{
    hwloc_topology_t topology;
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    assert_int_equal(hwloc_topology_init(&topology), 0);
    assert_int_equal(hwloc_topology_set_synthetic(topology, shape), 0);
    assert_int_equal(hwloc_topology_load(topology), 0);
    if (fast) {
        hwloc_bitmap_list_sscanf(set, fast);
        assert_int_equal(hwloc_cpukinds_register(topology, set, 1, 0, NULL, 0), 0);
        hwloc_bitmap_andnot(set, hwloc_topology_get_topology_cpuset(topology), set);
        assert_int_equal(hwloc_cpukinds_register(topology, set, 0, 0, NULL, 0), 0);
    }
    hwloc_bitmap_free(set);
    return topology;
}

static inline void imagine_machine(struct machine *machine, const char *shape, const char *mask,
                                   const char *fast)
{
    hwloc_topology_t topology = imagine_topology(shape, fast);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, mask);
    free(machine->cpus);
    assert_true(describe_machine(machine, topology, set));
    hwloc_bitmap_free(set);
    hwloc_topology_destroy(topology);
}
