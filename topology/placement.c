/* Ranks the CPUs, takes as many as there are threads, and numbers those in topology order. */
#include "topology/placement.h"

#include <stdlib.h>

enum { LEAST_CLUSTER_LIMIT = 4, MOST_CLUSTER_LIMIT = 32 };

struct choice {
    const struct cpu *cpu;
    unsigned sibling; /* how many usable CPUs of its core come before it */
    unsigned rank;    /* its place in the wake order */
};

static bool share_a_core(const struct cpu *a, const struct cpu *b)
{
    int core = a->domains[DOMAIN_CORE];
    return a == b || (core != UNKNOWN_DOMAIN && core == b->domains[DOMAIN_CORE]);
}

const struct cpu *machine_cpu(const struct machine *machine, unsigned number)
{
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (machine->cpus[i].number == number)
            return &machine->cpus[i];
    return NULL;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_merit(const void *left, const void *right)
{
    const struct choice *a = left, *b = right;
    if (a->sibling != b->sibling)
        return COMPARE(a->sibling, b->sibling);
    if (a->cpu->performance != b->cpu->performance)
        return COMPARE(b->cpu->performance, a->cpu->performance);
    return COMPARE(a->cpu, b->cpu);
}

static int by_topology(const void *left, const void *right)
{
    const struct choice *a = left, *b = right;
    return a->cpu != b->cpu ? COMPARE(a->cpu, b->cpu) : COMPARE(a->rank, b->rank);
}

static bool is_usable(const struct cpu *cpu, const struct affinity_setting *affinity)
{
    if (affinity->mode != AFFINITY_LIST)
        return cpu->is_allowed;
    for (unsigned i = 0; i < affinity->cpu_count; i++)
        if (affinity->cpus[i] == cpu->number)
            return true;
    return false;
}

/* Fills `choices` with the usable CPUs, best first, and returns their number. */
static unsigned rank_cpus(struct choice *choices, const struct machine *machine,
                          const struct affinity_setting *affinity)
{
    unsigned count = 0;
    for (const struct cpu *cpu = machine->cpus; cpu < machine->cpus + machine->cpu_count; cpu++) {
        if (!is_usable(cpu, affinity))
            continue;
        bool is_sibling = count > 0 && share_a_core(cpu, choices[count - 1].cpu);
        choices[count] = (struct choice){cpu, is_sibling ? choices[count - 1].sibling + 1 : 0, 0};
        count++;
    }
    qsort(choices, count, sizeof *choices, by_merit);
    return count;
}

static unsigned count_fast_cores(const struct choice *choices, unsigned cpu_count)
{
    unsigned count = 0;
    while (count < cpu_count && choices[count].sibling == 0 &&
           choices[count].cpu->performance == choices->cpu->performance)
        count++;
    return count;
}

static unsigned default_thread_count(const struct machine *machine, const struct choice *choices,
                                     unsigned cpu_count, const struct affinity_setting *affinity)
{
    if (machine->control == CPUS_BY_QUALITY)
        cpu_count = count_fast_cores(choices, cpu_count);
    unsigned count = cpu_count < MOST_THREADS ? cpu_count : MOST_THREADS;
    bool is_capped = affinity->mode != AFFINITY_LIST && machine->cpu_quota > 0;
    return is_capped && machine->cpu_quota < count ? machine->cpu_quota : count;
}

/* Fewer threads stay unpinned, or two such processes would pile onto the same cores. */
static bool fills_the_mask(const struct choice *choices, unsigned cpu_count, unsigned threads)
{
    unsigned core_count = 0;
    while (core_count < cpu_count && choices[core_count].sibling == 0)
        core_count++;
    return threads == cpu_count || threads == core_count;
}

/* With about the square root of the threads in each cluster, both levels of a launch are equally
 * long. Each node is cut into equal ones. Apple's cores come in clusters of a few, around an L2,
 * and those are kept whole. */
static void form_clusters(struct placement *placement, const struct machine *machine)
{
    bool is_by_l2 = machine->control == CPUS_BY_QUALITY &&
                    placement->cpus[0]->domains[DOMAIN_L2] != UNKNOWN_DOMAIN;
    unsigned limit = is_by_l2 ? MOST_CLUSTER_LIMIT : LEAST_CLUSTER_LIMIT, count = 0;
    while (limit * limit < placement->thread_count)
        limit++;
    for (unsigned thread = 0, end = 0; thread < placement->thread_count; thread++) {
        const int *own = placement->cpus[thread]->domains;
        const int *last = placement->cpus[thread - (thread > 0)]->domains;
        if (thread == end || (is_by_l2 && own[DOMAIN_L2] != last[DOMAIN_L2])) {
            unsigned rest = placement->nodes[thread].end - thread;
            end = thread + rest / ((rest - 1) / limit + 1);
            placement->cluster_starts[count++] = (uint16_t)thread;
        }
        placement->clusters[thread] = (uint16_t)(count - 1);
    }
    placement->cluster_count = count;
    placement->cluster_starts[count] = (uint16_t)placement->thread_count;
}

static void find_nodes(struct placement *placement)
{
    for (unsigned first = 0, end = 0; first < placement->thread_count;) {
        int node = placement->cpus[first]->domains[DOMAIN_NUMA];
        while (end < placement->thread_count && placement->cpus[end]->domains[DOMAIN_NUMA] == node)
            end++;
        for (struct thread_span span = {(uint16_t)first, (uint16_t)end}; first < end; first++)
            placement->nodes[first] = span;
    }
}

bool place_threads(struct placement *placement, const struct machine *machine, unsigned threads,
                   const struct affinity_setting *affinity)
{
    static const struct affinity_setting off = {.mode = AFFINITY_OFF};
    affinity = machine_can_pin(machine) ? affinity : &off;
    struct choice *choices = malloc((machine->cpu_count + MOST_THREADS) * sizeof *choices);
    if (!choices)
        return false;
    unsigned cpu_count = rank_cpus(choices, machine, affinity);
    if (threads == 0)
        threads = default_thread_count(machine, choices, cpu_count, affinity);

    placement->thread_count = threads;
    placement->cpu_count = cpu_count;
    placement->may_pin = affinity->mode != AFFINITY_OFF;
    placement->is_listed = affinity->mode == AFFINITY_LIST;
    placement->is_oversubscribed = threads > cpu_count;
    placement->is_pinned = affinity->mode == AFFINITY_AUTOMATIC
                               ? fills_the_mask(choices, cpu_count, threads)
                               : placement->may_pin;

    for (unsigned rank = 0; rank < threads; rank++) {
        if (rank >= cpu_count)
            choices[rank] = choices[rank - cpu_count];
        choices[rank].rank = rank;
    }
    qsort(choices, threads, sizeof *choices, by_topology);
    for (unsigned thread = 0; thread < threads; thread++) {
        placement->cpus[thread] = choices[thread].cpu;
        placement->wake_order[choices[thread].rank] = (uint16_t)thread;
    }
    free(choices);
    find_nodes(placement);
    form_clusters(placement, machine);
    return true;
}

unsigned placement_thread_on(const struct placement *placement, const struct cpu *cpu)
{
    unsigned sibling = MOST_THREADS;
    for (unsigned thread = 0; placement->is_pinned && thread < placement->thread_count; thread++) {
        if (placement->cpus[thread] == cpu)
            return thread;
        if (!placement->is_listed && share_a_core(placement->cpus[thread], cpu))
            sibling = thread;
    }
    return sibling;
}

struct cpu_mask placement_roaming_mask(const struct machine *machine, const struct cpu *cpu,
                                       const struct cpu_mask *allowed)
{
    unsigned group = cpu->number / 64;
    if (machine->control != CPUS_BY_GROUP || cpu->number >= MOST_CPUS || !allowed->words[group])
        return *allowed;
    struct cpu_mask mask = {0};
    mask.words[group] = allowed->words[group];
    return mask;
}
