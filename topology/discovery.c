/* The only file that calls hwloc. */
#include "topology/discovery.h"

#include <stdlib.h>
#include <string.h>

static const hwloc_obj_type_t domain_types[DOMAIN_COUNT] = {
    [DOMAIN_NUMA] = HWLOC_OBJ_NUMANODE, [DOMAIN_L4] = HWLOC_OBJ_L4CACHE,
    [DOMAIN_L3] = HWLOC_OBJ_L3CACHE,    [DOMAIN_L2] = HWLOC_OBJ_L2CACHE,
    [DOMAIN_L1] = HWLOC_OBJ_L1CACHE,    [DOMAIN_CORE] = HWLOC_OBJ_CORE,
};

/* NUMA nodes hang beside the tree of CPUs, so they are nobody's ancestors. */
static hwloc_obj_t nearest_memory(hwloc_obj_t object)
{
    while (object && !object->memory_first_child)
        object = object->parent;
    while (object && object->type != HWLOC_OBJ_NUMANODE)
        object = object->memory_first_child;
    return object;
}

static hwloc_obj_t domain_of(hwloc_obj_t unit, enum domain domain)
{
    if (domain == DOMAIN_NUMA)
        return nearest_memory(unit);
    hwloc_obj_t object = unit;
    while (object && object->type != domain_types[domain])
        object = object->parent;
    return object;
}

static int performance_of(hwloc_topology_t topology, hwloc_obj_t unit)
{
    int kind = hwloc_cpukinds_get_by_cpuset(topology, unit->cpuset, 0), efficiency = 0;
    /* hwloc's "efficiency" grows with a core's speed, and is -1 when unknown. */
    if (kind >= 0)
        hwloc_cpukinds_get_info(topology, (unsigned)kind, NULL, &efficiency, NULL, NULL, 0);
    return efficiency;
}

static struct cpu describe_cpu(hwloc_topology_t topology, hwloc_obj_t unit)
{
    struct cpu cpu = {.number = unit->os_index, .performance = performance_of(topology, unit)};
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        hwloc_obj_t object = domain_of(unit, domain);
        cpu.domains[domain] = object ? (int)object->gp_index : UNKNOWN_DOMAIN;
    }
    hwloc_obj_t node = nearest_memory(unit);
    cpu.node = node && node->attr->numanode.local_memory ? (int)node->os_index : NO_NODE;
    return cpu;
}

static void copy_info(char *text, size_t capacity, hwloc_obj_t unit, const char *name)
{
    for (hwloc_obj_t object = unit; object && !*text; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);
        if (value)
            snprintf(text, capacity, "%s", value);
    }
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--)
        text[length - 1] = '\0';
}

/* What the device reports is that of its fastest allowed CPU. */
static void describe_model(struct machine *machine, hwloc_obj_t unit)
{
    copy_info(machine->name, sizeof machine->name, unit, "CPUModel");
    copy_info(machine->vendor, sizeof machine->vendor, unit, "CPUVendor");
    for (enum domain domain = DOMAIN_L4; domain <= DOMAIN_L1; domain++) {
        hwloc_obj_t cache = domain_of(unit, domain);
        if (cache) {
            machine->cache_bytes[domain] = cache->attr->cache.size;
            machine->cache_line_bytes = cache->attr->cache.linesize;
        }
    }
}

/* On a hybrid CPU, work that is to fit in the L1 must fit on any core. */
static void lower_first_cache(struct machine *machine, hwloc_obj_t unit)
{
    hwloc_obj_t cache = domain_of(unit, DOMAIN_L1);
    if (cache && cache->attr->cache.size &&
        cache->attr->cache.size < machine->cache_bytes[DOMAIN_L1])
        machine->cache_bytes[DOMAIN_L1] = cache->attr->cache.size;
}

bool describe_machine(struct machine *machine, hwloc_topology_t topology, hwloc_const_cpuset_t mask)
{
    unsigned count = (unsigned)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    hwloc_obj_t root = hwloc_get_root_obj(topology);
    *machine = (struct machine){.memory_bytes = root->total_memory, .cpu_count = count};
    machine->cpus = calloc(count, sizeof *machine->cpus);
    if (!machine->cpus)
        return false;
    if (!hwloc_bitmap_intersects(mask, root->cpuset))
        mask = root->cpuset;
    const struct cpu *best = NULL;
    for (unsigned i = 0; i < count; i++) {
        struct cpu *cpu = &machine->cpus[i];
        *cpu = describe_cpu(topology, hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i));
        cpu->is_allowed = hwloc_bitmap_isset(mask, cpu->number);
        if (cpu->is_allowed && (!best || cpu->performance > best->performance))
            best = cpu;
    }
    if (best)
        describe_model(machine, hwloc_get_pu_obj_by_os_index(topology, best->number));
    for (unsigned i = 0; i < count; i++)
        if (machine->cpus[i].is_allowed)
            lower_first_cache(machine, hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i));
    return true;
}

/* Discovery must not move the caller between CPUs, nor run hwloc's OpenCL plugin, which would call
 * back into the loader. */
static bool load(hwloc_topology_t topology)
{
    return hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING) == 0 &&
           hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE) == 0 &&
           hwloc_topology_load(topology) == 0;
}

/* HWLOC_XMLFILE, HWLOC_SYNTHETIC and their kin may describe another machine, or a part of this one.
 */
static bool fits(hwloc_topology_t topology, hwloc_const_cpuset_t mask)
{
    hwloc_const_cpuset_t known = hwloc_topology_get_topology_cpuset(topology);
    return hwloc_topology_is_thissystem(topology) ? hwloc_bitmap_intersects(mask, known)
                                                  : hwloc_bitmap_isincluded(mask, known);
}

static bool is_ours_to_bind(hwloc_topology_t topology)
{
    if (!hwloc_topology_is_thissystem(topology) ||
        hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) < 2)
        return false;
    hwloc_membind_policy_t policy;
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    bool is_default = nodes &&
                      hwloc_get_membind(topology, nodes, &policy,
                                        HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET) == 0 &&
                      policy == HWLOC_MEMBIND_FIRSTTOUCH;
    hwloc_bitmap_free(nodes);
    return is_default;
}

/* Without HWLOC_MEMBIND_STRICT the node is only preferred, so a full one fails no allocation. */
bool bind_pages(hwloc_topology_t topology, void *start, size_t size, int node)
{
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    bool is_bound = nodes && hwloc_bitmap_only(nodes, (unsigned)node) == 0 &&
                    hwloc_set_area_membind(topology, start, size, nodes, HWLOC_MEMBIND_BIND,
                                           HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_MIGRATE) == 0;
    hwloc_bitmap_free(nodes);
    return is_bound;
}

bool discover_machine(struct machine *machine, const struct cpu_mask *allowed,
                      hwloc_topology_t *binder)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return false;
    hwloc_cpuset_t mask = hwloc_bitmap_alloc();
    for (unsigned cpu = 0; mask && cpu < MOST_CPUS; cpu++)
        if (allowed->words[cpu / 64] >> cpu % 64 & 1)
            hwloc_bitmap_set(mask, cpu);
    bool is_found =
        mask && load(topology) && fits(topology, mask) && describe_machine(machine, topology, mask);
    if (is_found && !hwloc_topology_is_thissystem(topology))
        machine->memory_bytes = 0;
    hwloc_bitmap_free(mask);
    if (is_found && is_ours_to_bind(topology))
        *binder = topology;
    else
        hwloc_topology_destroy(topology);
    return is_found;
}
