/* The policy that places threads on a machine. It looks at nothing but its arguments. */
#pragma once

#include "topology/topology.h"

/* `threads` is 0 for the default. The machine has at least one allowed CPU, and every CPU that the
 * affinity lists. Returns false when out of memory. */
bool place_threads(struct placement *placement, const struct machine *machine, unsigned threads,
                   const struct affinity_setting *affinity);

/* The thread that a host on `cpu` competes with, or MOST_THREADS. */
unsigned placement_thread_on(const struct placement *placement, const struct cpu *cpu);

/* Where an unpinned thread that is placed on `cpu` may run. Windows leaves a thread in its
 * processor group, so only by this do such threads reach them all. */
struct cpu_mask placement_roaming_mask(const struct machine *machine, const struct cpu *cpu,
                                       const struct cpu_mask *allowed);

/* NULL if the machine has no such CPU. */
const struct cpu *machine_cpu(const struct machine *machine, unsigned number);
