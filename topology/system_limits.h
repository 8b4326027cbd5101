/* What Linux tells of the machine and hwloc does not: the cgroup's limits, and the clock. */
#pragma once

#include "topology/topology.h"

/* Sets cpu_quota and megahertz, and lowers memory_bytes to the cgroup's limit. `root` is the folder
 * that holds proc/ and sys/: "" for this machine. */
void read_system_limits(struct machine *machine, const char *root);
