/* Describes a machine from what hwloc knows of it. */
#pragma once

#include "topology/topology.h"

#include <hwloc.h>

/* Copies all but the clock and the cgroup's limits out of a loaded topology. `mask` holds the
 * allowed CPUs; if it has none of the machine's, all are. The caller frees machine->cpus. Returns
 * false when out of memory. */
bool describe_machine(struct machine *machine, hwloc_topology_t topology,
                      hwloc_const_cpuset_t mask);

/* Describes the machine that the process runs on. Returns false if hwloc fails, or describes a
 * machine without the allowed CPUs. `binder` is set only if memory can be bound. */
bool discover_machine(struct machine *machine, const struct cpu_mask *allowed,
                      hwloc_topology_t *binder);

/* Returns false if the system refuses. */
bool bind_pages(hwloc_topology_t topology, void *start, size_t size, int node);
