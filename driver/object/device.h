/* The root devices and their sub-devices. Each is a set of the driver's threads. */
#pragma once

#include "driver/object/object.h"
#include "scheduler/team.h"

struct _cl_device_id {
    struct object object;
    cl_device_id parent; /* retained; NULL for a root device */
    unsigned root_number;
    struct team team; /* read it through device_team */
    /* How a sub-device was made, as CL_DEVICE_PARTITION_TYPE reports it. */
    size_t partition_length; /* with the closing 0; 0 for a root device */
    cl_device_partition_property *partition;
};

/* `number` is below MOST_DEVICES, and the platform has those below WEFT_DEVICES. It looks at
 * nothing of the machine, so clGetDeviceIDs may call it. */
cl_device_id device_root(unsigned number);

/* What the device reports of the machine. A size or a speed is 0 where the system does not tell. */
struct hardware {
    const char *name, *vendor;
    unsigned megahertz, cache_line_bytes;
    uint64_t cache_bytes;
};

struct hardware device_hardware(void);

/* A cut of a device into sub-devices. */
struct partition {
    unsigned count;
    int part_of[MOST_THREADS]; /* for each compute unit, its sub-device's number or a negative one
                                */
};

bool device_can_be_cut(void);

/* Gives each instance of one affinity domain a sub-device, or makes none if the device has no such
 * domain. */
void device_cut_by_domain(cl_device_id device, cl_device_affinity_domain domain,
                          struct partition *partition);

/* Keeps a copy of `properties`. Returns NULL when out of memory. */
cl_device_id device_create_part(cl_device_id parent, const struct partition *partition, int part,
                                const cl_device_partition_property *properties, size_t length);

/* Neither counts references to a root device. */
void device_retain(cl_device_id device);
void device_release(cl_device_id device);

struct team *device_team(cl_device_id device);

static inline cl_uint device_compute_units(cl_device_id device)
{
    return device_team(device)->size;
}
