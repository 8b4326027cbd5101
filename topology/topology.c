/* This process's machine and placement, found once, and pinning on Linux. */
#include "topology/topology.h"

#include "base/log.h"
#include "topology/discovery.h"
#include "topology/placement.h"
#include "topology/system_limits.h"

#include <dirent.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { MOST_CPUS = 8192 }; /* Linux's own limit */
enum { USUAL_LINE_BYTES = 64 };

typedef cpu_set_t cpu_mask[MOST_CPUS / CPU_SETSIZE];

static struct machine machine;
static struct placement placement;
static uint16_t thread_on_cpu[MOST_CPUS]; /* the thread's number plus 1, or 0 */

/* The union of its threads' masks: an OpenMP runtime may have pinned the caller to one CPU. */
static void read_process_mask(cpu_mask all)
{
    if (sched_getaffinity(0, sizeof(cpu_mask), all) != 0)
        CPU_SET_S(0, sizeof(cpu_mask), all);
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        cpu_mask mask;
        if (sched_getaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof mask, mask) == 0)
            CPU_OR_S(sizeof mask, all, all, mask);
    }
    closedir(threads);
}

/* Without hwloc, the CPUs of the mask are known, and nothing about them. */
static void assume_flat_machine(void)
{
    static struct cpu cpus[MOST_THREADS];
    cpu_mask mask = {0};
    read_process_mask(mask);
    machine = (struct machine){.cpus = cpus};
    machine.memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    for (unsigned number = 0; number < MOST_CPUS && machine.cpu_count < MOST_THREADS; number++) {
        if (!CPU_ISSET_S(number, sizeof mask, mask))
            continue;
        struct cpu *cpu = &cpus[machine.cpu_count++];
        *cpu = (struct cpu){.number = number, .is_allowed = true};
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
static void fill_in_unknowns(void)
{
    struct utsname system;
    if (!*machine.name && uname(&system) == 0)
        snprintf(machine.name, sizeof machine.name, "%.32s CPU", system.machine);
    if (!*machine.vendor)
        snprintf(machine.vendor, sizeof machine.vendor, "Unknown");
    if (!machine.cache_line_bytes)
        machine.cache_line_bytes = USUAL_LINE_BYTES;
}

static void find_topology(void)
{
    assume_flat_machine();
    struct machine discovered;
    bool is_machine_known = discover_machine(&discovered, &machine);
    if (is_machine_known)
        machine = discovered;
    fill_in_unknowns();
    read_system_limits(&machine, "");
    if (!place_threads(&placement, &machine, settings()->threads,
                       checked_affinity(is_machine_known)))
        placement = (struct placement){.thread_count = 1, .cpu_count = 1, .cpus = {machine.cpus}};
    for (const struct cpu *cpu = machine.cpus; cpu < machine.cpus + machine.cpu_count; cpu++) {
        unsigned thread = placement_thread_on(&placement, cpu);
        if (cpu->number < MOST_CPUS && thread != MOST_THREADS)
            thread_on_cpu[cpu->number] = (uint16_t)(thread + 1);
    }
}

const struct placement *topology_placement(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_found; /* spares each launch a few calls into libc */
    if (!atomic_load_explicit(&is_found, memory_order_acquire)) {
        pthread_once(&once, find_topology);
        atomic_store_explicit(&is_found, true, memory_order_release);
    }
    return &placement;
}

const struct machine *topology_machine(void)
{
    topology_placement();
    return &machine;
}

unsigned topology_thread_here(void)
{
    unsigned cpu = (unsigned)sched_getcpu();
    return cpu < MOST_CPUS && thread_on_cpu[cpu] ? thread_on_cpu[cpu] - 1U : MOST_THREADS;
}

bool topology_pin(pthread_t thread, const struct cpu *cpu)
{
    cpu_mask mask = {0};
    CPU_SET_S(cpu->number, sizeof mask, mask);
    return pthread_setaffinity_np(thread, sizeof mask, mask) == 0;
}

void topology_unpin(pthread_t thread)
{
    cpu_mask mask = {0};
    for (unsigned i = 0; i < machine.cpu_count; i++)
        if (machine.cpus[i].is_allowed)
            CPU_SET_S(machine.cpus[i].number, sizeof mask, mask);
    pthread_setaffinity_np(thread, sizeof mask, mask);
}
