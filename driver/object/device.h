/* The CPU device and its sub-devices. A sub-device is a set of the driver's threads. */
#pragma once

#include "driver/object/object.h"
#include "scheduler/team.h"

struct _cl_device_id {
    struct object object;
    cl_device_id parent; /* retained; NULL for the root device */
    struct team team;    /* read it through device_team */
    /* How a sub-device was made, as CL_DEVICE_PARTITION_TYPE reports it. */
    size_t partition_length; /* with the closing 0; 0 for the root device */
    cl_device_partition_property *partition;
};

/* Looks at nothing of the machine, so clGetDeviceIDs may call it. */
cl_device_id device_root(void);

/* Keeps a copy of `partition`. Returns NULL when out of memory. */
cl_device_id device_create_part(cl_device_id parent, const struct thread_set *threads,
                                const cl_device_partition_property *partition, size_t length);

/* Neither counts references to the root device. */
void device_retain(cl_device_id device);
void device_release(cl_device_id device);

struct team *device_team(cl_device_id device);

static inline cl_uint device_compute_units(cl_device_id device)
{
    return device_team(device)->size;
}
