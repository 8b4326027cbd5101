/* The root device, and the life of sub-devices. */
#include "driver/object/device.h"

#include "scheduler/scheduler.h"

#include <stdlib.h>
#include <string.h>

static struct _cl_device_id root;

static void init_root(void)
{
    object_init(&root.object, OBJECT_DEVICE);
}

cl_device_id device_root(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_root);
    return &root;
}

cl_device_id device_create_part(cl_device_id parent, const struct thread_set *threads,
                                const cl_device_partition_property *partition, size_t length)
{
    cl_device_id device = calloc(1, sizeof *device + length * sizeof *partition);
    if (!device)
        return NULL;
    object_init(&device->object, OBJECT_DEVICE);
    device_retain(parent);
    device->parent = parent;
    device->team = (struct team){*threads, thread_set_count(threads), .is_confined = true};
    device->partition_length = length;
    device->partition = memcpy(device + 1, partition, length * sizeof *partition);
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
