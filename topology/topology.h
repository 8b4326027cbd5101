/* The machine as this process may use it, and where the driver's threads go on it. */
#pragma once

#include "base/os/thread.h"
#include "base/settings.h"

/* What CPUs can share, from the widest down. */
enum domain { DOMAIN_NUMA, DOMAIN_L4, DOMAIN_L3, DOMAIN_L2, DOMAIN_L1, DOMAIN_CORE, DOMAIN_COUNT };

enum { UNKNOWN_DOMAIN = -1, NO_NODE = -1 };

struct cpu {
    unsigned number;           /* the system's */
    int domains[DOMAIN_COUNT]; /* equal for CPUs that share one, or UNKNOWN_DOMAIN */
    int node;        /* the system's number for its nearest NUMA node that has memory, or NO_NODE */
    int performance; /* greater for faster kinds of core */
    bool is_allowed; /* by the process's affinity mask */
};

/* A size or a speed is 0 where the system does not tell it. */
struct machine {
    char name[64];
    char vendor[32];
    unsigned megahertz;
    uint64_t memory_bytes;              /* within the cgroup's limit */
    uint64_t cache_bytes[DOMAIN_COUNT]; /* of one data cache, L4 to L1; the smallest L1 */
    unsigned cache_line_bytes;
    unsigned cpu_quota; /* the cgroup's, in whole CPUs, rounded up */
    enum cpu_control control;
    unsigned cpu_count;
    struct cpu *cpus; /* in topology order: those that share a domain are neighbours */
};

static inline bool machine_can_pin(const struct machine *machine)
{
    return machine->control == CPUS_BY_MASK || machine->control == CPUS_BY_GROUP;
}

static inline uint64_t machine_last_cache_bytes(const struct machine *machine)
{
    for (enum domain level = DOMAIN_L4; level < DOMAIN_L1; level++)
        if (machine->cache_bytes[level])
            return machine->cache_bytes[level];
    return machine->cache_bytes[DOMAIN_L1];
}

/* Threads are numbered in topology order too. */
struct placement {
    unsigned thread_count;
    unsigned cpu_count;     /* that they may use */
    bool is_pinned;         /* from the start; a sub-device pins its threads later */
    bool may_pin;           /* false where WEFT_AFFINITY or the system forbids it */
    bool is_listed;         /* WEFT_AFFINITY names the CPUs, and no work may run on others */
    bool is_oversubscribed; /* some threads share a CPU */
    const struct cpu *cpus[MOST_THREADS]; /* of each thread */
    uint16_t wake_order[MOST_THREADS]; /* a thread on each core, fast cores first; then siblings */
    /* A cluster is a range of at most 32 threads on one NUMA node. */
    unsigned cluster_count;
    uint16_t clusters[MOST_THREADS];           /* of each thread */
    uint16_t cluster_starts[MOST_THREADS + 1]; /* the first thread of each, and thread_count */
    struct thread_span {
        uint16_t first, end;
    } nodes[MOST_THREADS]; /* of each thread: all on its NUMA node */
};

/* The machine and the placement are found by the first call of either, which must not come from
 * clGetPlatformIDs or clGetDeviceIDs: the loader calls those inside its own pthread_once. Neither
 * fails. */
const struct machine *topology_machine(void);
const struct placement *topology_placement(void);

/* The thread that is pinned to the caller's CPU or else to its core, or MOST_THREADS. */
unsigned topology_thread_here(void);

/* Returns false if the system refuses. */
bool topology_pin(thread_handle thread, const struct cpu *cpu);

/* Lets the thread run on all of the process's CPUs, whatever its creator's mask. */
void topology_unpin(thread_handle thread);

/* The same for a worker that is placed on `cpu`: see placement_roaming_mask. */
void topology_let_roam(thread_handle thread, const struct cpu *cpu);

/* Whether memory can be bound: the machine has several NUMA nodes, the system allows it, and the
 * user has set no policy, as with numactl. */
bool topology_can_bind(void);

/* The node of the caller's CPU; NO_NODE also where memory cannot be bound. */
int topology_node_here(void);

/* Asks that whole pages lie on a node, as long as that has room, and moves those that exist. A
 * refusal leaves them as they are. */
void topology_bind(void *start, size_t size, int node);
