/* The base of every OpenCL object. A handle points at a struct whose first member is
 * `struct object object`: cl_context is struct _cl_context *, and so on. */
#pragma once

#include "weft/opencl.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The values are unlikely in memory that holds no object. */
enum object_kind {
    OBJECT_DESTROYED,
    OBJECT_PLATFORM = 0x57656600,
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_COMMAND_BUFFER,
    OBJECT_MUTABLE_COMMAND,
    OBJECT_DEVICE_QUEUE,
};

struct object {
    const cl_icd_dispatch *dispatch; /* the loader expects it first */
    void *dispatch_data;             /* and, from cl_khr_icd 2.0 on, this second */
    enum object_kind kind;
    atomic_uint references; /* the application's and the driver's together */
};

/* The properties that an object was made with, as they were given. */
struct property_list {
    size_t length;           /* with the closing 0; 0 for a NULL list */
    cl_properties values[7]; /* no kind of object knows more than three names */
};

/* Written once by icd/, when the library is loaded. */
extern const cl_icd_dispatch *object_dispatch;
/* Written by icd/ when a loader starts that has a table of its own. */
extern void *object_dispatch_data;

/* The caller holds the one reference. */
static inline void object_init(void *handle, enum object_kind kind)
{
    struct object *object = handle;
    object->dispatch = object_dispatch;
    object->dispatch_data = object_dispatch_data;
    object->kind = kind;
    atomic_init(&object->references, 1);
}

static inline bool object_is(const void *handle, enum object_kind kind)
{
    return handle && ((const struct object *)handle)->kind == kind;
}

static inline void object_retain(void *handle)
{
    atomic_fetch_add_explicit(&((struct object *)handle)->references, 1, memory_order_relaxed);
}

/* Returns whether that was the last reference. The caller then destroys the object. */
static inline bool object_release(void *handle)
{
    struct object *object = handle;
    if (atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return false;
    object->kind = OBJECT_DESTROYED;
    return true;
}

static inline cl_uint object_references(const void *handle)
{
    return atomic_load_explicit(&((const struct object *)handle)->references, memory_order_relaxed);
}
