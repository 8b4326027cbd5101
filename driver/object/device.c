/* The root device, and the life of sub-devices. */
#include "driver/object/device.h"

#include "base/os/lock.h"
#include "scheduler/scheduler.h"
#include "topology/partition.h"

#include <stdlib.h>
#include <string.h>

static struct _cl_device_id root;

static void init_root(void)
{
    object_init(&root.object, OBJECT_DEVICE);
}

cl_device_id device_root(void)
{
    static struct once once;
    run_once(&once, init_root);
    return &root;
}

struct hardware device_hardware(void)
{
    const struct machine *machine = topology_machine();
    return (struct hardware){machine->name,         machine->vendor,
                             machine->megahertz,    machine->cache_line_bytes,
                             machine->memory_bytes, machine_last_cache_bytes(machine)};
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
    struct thread_set threads =
        partition_part(&device_team(parent)->threads, partition->part_of, part);
    cl_device_id device = calloc(1, sizeof *device + length * sizeof *properties);
    if (!device)
        return NULL;
    object_init(&device->object, OBJECT_DEVICE);
    device_retain(parent);
    device->parent = parent;
    device->team = (struct team){threads, thread_set_count(&threads), .is_confined = true};
    device->partition_length = length;
    device->partition = memcpy(device + 1, properties, length * sizeof *properties);
    return device;
}

void device_retain(cl_device_id device)
{
    if (device->parent)
        object_retain(&device->object);
}

void device_release(cl_device_id device)
{
    while (device->parent && object_release(&device->object)) {
        cl_device_id parent = device->parent;
        free(device);
        device = parent;
    }
}

struct team *device_team(cl_device_id device)
{
    return device->parent ? &device->team : scheduler_team();
}
