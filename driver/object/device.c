/* The root devices, and the life of sub-devices. */
#include "driver/object/device.h"

#include "base/os/lock.h"
#include "scheduler/scheduler.h"
#include "topology/partition.h"

#include <stdlib.h>
#include <string.h>

static struct _cl_device_id roots[MOST_DEVICES];

static void init_roots(void)
{
    for (unsigned number = 0; number < MOST_DEVICES; number++) {
        object_init(&roots[number], OBJECT_DEVICE);
        roots[number].root_number = number;
    }
}

cl_device_id device_root(unsigned number)
{
    static struct once once;
    run_once(&once, init_roots);
    return &roots[number];
}

static struct team team_of_part(const struct team *whole, const int *part_of, int part)
{
    struct thread_set threads = partition_part(&whole->threads, part_of, part);
    return (struct team){threads, thread_set_count(&threads), .is_confined = true};
}

static void divide_threads(void)
{
    int part_of[MOST_THREADS];
    const struct team *whole = scheduler_team();
    partition_evenly(&whole->threads, topology_placement(), settings()->devices, part_of);
    for (unsigned number = 0; number < settings()->devices; number++)
        roots[number].team = team_of_part(whole, part_of, (int)number);
}

struct hardware device_hardware(void)
{
    const struct machine *machine = topology_machine();
    return (struct hardware){machine->name, machine->vendor, machine->megahertz,
                             machine->cache_line_bytes, machine_last_cache_bytes(machine)};
}

bool device_can_be_cut(void)
{
    return scheduler_can_confine();
}

void device_cut_by_domain(cl_device_id device, cl_device_affinity_domain domain,
                          struct partition *partition)
{
    _Static_assert(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE == 1 << DOMAIN_L1, "the orders agree");
    partition->count = 0;
    for (enum domain kind = DOMAIN_NUMA; device_can_be_cut() && kind <= DOMAIN_L1; kind++)
        if (domain == 1U << kind)
            partition->count = partition_by_domain(&device_team(device)->threads,
                                                   topology_placement(), kind, partition->part_of);
}

cl_device_id device_create_part(cl_device_id parent, const struct partition *partition, int part,
                                const cl_device_partition_property *properties, size_t length)
{
    cl_device_id device = calloc(1, sizeof *device + length * sizeof *properties);
    if (!device)
        return NULL;
    object_init(device, OBJECT_DEVICE);
    device_retain(parent);
    device->parent = parent;
    device->root_number = parent->root_number;
    device->team = team_of_part(device_team(parent), partition->part_of, part);
    device->partition_length = length;
    device->partition = memcpy(device + 1, properties, length * sizeof *properties);
    return device;
}

void device_retain(cl_device_id device)
{
    if (device->parent)
        object_retain(device);
}

void device_release(cl_device_id device)
{
    while (device->parent && object_release(device)) {
        cl_device_id parent = device->parent;
        free(device);
        device = parent;
    }
}

struct team *device_team(cl_device_id device)
{
    static struct once once;
    if (device->parent)
        return &device->team;
    if (settings()->devices == 1 || scheduler_team()->size < settings()->devices ||
        !device_can_be_cut())
        return scheduler_team();
    run_once(&once, divide_threads);
    return &device->team;
}
