/* This process's machine and placement, found once. */
#include "topology/topology.h"

#include "base/cpu.h"
#include "base/log.h"
#include "base/os/lock.h"
#include "base/os/system.h"
#include "topology/discovery.h"
#include "topology/placement.h"

enum { USUAL_LINE_BYTES = 64 };

static struct cpu_mask allowed;
static struct machine machine;
static struct placement placement;
static uint16_t thread_on_cpu[MOST_CPUS]; /* the thread's number plus 1, or 0 */
static int16_t node_of_cpu[MOST_CPUS];    /* the node's, likewise */
static hwloc_topology_t binder;           /* or NULL */

/* Without hwloc, the CPUs of the mask are known, and nothing about them. */
static void assume_flat_machine(void)
{
    static struct cpu cpus[MOST_THREADS];
    machine = (struct machine){.cpus = cpus};
    for (unsigned number = 0; number < MOST_CPUS && machine.cpu_count < MOST_THREADS; number++) {
        if (!(allowed.words[number / 64] >> number % 64 & 1))
            continue;
        struct cpu *cpu = &cpus[machine.cpu_count++];
        *cpu = (struct cpu){.number = number, .node = NO_NODE, .is_allowed = true};
        for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
            cpu->domains[domain] = UNKNOWN_DOMAIN;
    }
}

static const struct affinity_setting *checked_affinity(bool is_machine_known)
{
    static const struct affinity_setting automatic = {.mode = AFFINITY_AUTOMATIC};
    static const struct affinity_setting off = {.mode = AFFINITY_OFF};
    const struct affinity_setting *affinity = &settings()->affinity;
    if (!is_machine_known)
        return &off;
    if (!machine_can_pin(&machine) && affinity->mode != AFFINITY_AUTOMATIC &&
        affinity->mode != AFFINITY_OFF) {
        log_warning("WEFT_AFFINITY has no effect: this system pins no threads");
        return &off;
    }
    for (unsigned i = 0; i < affinity->cpu_count; i++) {
        if (!machine_cpu(&machine, affinity->cpus[i])) {
            log_warning(
                "WEFT_AFFINITY lists CPU %u, which this process cannot use; using the default",
                affinity->cpus[i]);
            return &automatic;
        }
    }
    return affinity;
}

/* hwloc names no model on most Arm machines. Programs put the name in paths, and divide by the
 * line. */
static void fill_in_unknowns(const struct system_limits *told)
{
    if (!*machine.name)
        snprintf(machine.name, sizeof machine.name, "%s",
                 *told->name ? told->name : CPU_ARCHITECTURE " CPU");
    if (!*machine.vendor)
        snprintf(machine.vendor, sizeof machine.vendor, "%s",
                 *told->vendor ? told->vendor : "Unknown");
    if (!machine.cache_line_bytes)
        machine.cache_line_bytes = USUAL_LINE_BYTES;
}

/* Each device has a thread of its own, since a kernel may wait for one on another device. */
static bool place_threads_for_devices(const struct affinity_setting *affinity)
{
    return place_threads(&placement, &machine, settings()->threads, affinity) &&
           (placement.thread_count >= settings()->devices ||
            place_threads(&placement, &machine, settings()->devices, affinity));
}

static void find_topology(void)
{
    allowed = process_cpus();
    bool is_machine_known = discover_machine(&machine, &allowed, &binder);
    if (!is_machine_known)
        assume_flat_machine();
    struct system_limits limits = system_limits("");
    fill_in_unknowns(&limits);
    machine.control = system_cpu_control;
    if (!machine.memory_bytes || limits.memory_bytes < machine.memory_bytes)
        machine.memory_bytes = limits.memory_bytes;
    machine.cpu_quota = limits.cpu_quota;
    machine.megahertz = limits.megahertz;
    if (!place_threads_for_devices(checked_affinity(is_machine_known)))
        placement = (struct placement){.thread_count = 1,
                                       .cpu_count = 1,
                                       .cpus = {machine.cpus},
                                       .cluster_count = 1,
                                       .cluster_starts = {0, 1},
                                       .nodes = {{0, 1}}};
    for (const struct cpu *cpu = machine.cpus; cpu < machine.cpus + machine.cpu_count; cpu++) {
        unsigned thread = placement_thread_on(&placement, cpu);
        if (cpu->number < MOST_CPUS && thread != MOST_THREADS)
            thread_on_cpu[cpu->number] = (uint16_t)(thread + 1);
        if (cpu->number < MOST_CPUS && binder)
            node_of_cpu[cpu->number] = (int16_t)(cpu->node + 1);
    }
}

const struct placement *topology_placement(void)
{
    static struct once once;
    run_once(&once, find_topology);
    return &placement;
}

const struct machine *topology_machine(void)
{
    topology_placement();
    return &machine;
}

unsigned topology_thread_here(void)
{
    unsigned cpu = thread_current_cpu();
    return cpu < MOST_CPUS && thread_on_cpu[cpu] ? thread_on_cpu[cpu] - 1U : MOST_THREADS;
}

bool topology_pin(thread_handle thread, const struct cpu *cpu)
{
    struct cpu_mask mask = {0};
    if (cpu->number < MOST_CPUS)
        mask.words[cpu->number / 64] = UINT64_C(1) << cpu->number % 64;
    return thread_set_cpus(thread, &mask);
}

void topology_unpin(thread_handle thread)
{
    thread_set_cpus(thread, &allowed);
}

void topology_let_roam(thread_handle thread, const struct cpu *cpu)
{
    struct cpu_mask mask = placement_roaming_mask(&machine, cpu, &allowed);
    thread_set_cpus(thread, &mask);
}

bool topology_can_bind(void)
{
    topology_placement();
    return binder;
}

int topology_node_here(void)
{
    unsigned cpu = topology_can_bind() ? thread_current_cpu() : MOST_CPUS;
    return cpu < MOST_CPUS ? node_of_cpu[cpu] - 1 : NO_NODE;
}

void topology_bind(void *start, size_t size, int node)
{
    if (node == NO_NODE || !topology_can_bind())
        return;
    bool is_bound = bind_pages(binder, start, size, node);
    log_message(LOG_THREADS, "%zu bytes at %p %s node %d", size, start,
                is_bound ? "go to" : "stay as they are: the system refused", node);
}
