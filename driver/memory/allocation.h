/* Memory that the application holds by pointer: shared virtual memory and unified shared memory.
 * Every kind is ordinary host memory. A context remembers its allocations so that it can free them
 * and answer queries about them. */
#pragma once

#include "base/os/lock.h"
#include "driver/memory/storage.h"
#include "weft/opencl.h"

struct allocation {
    struct storage storage;
    size_t size;
    cl_unified_shared_memory_type_intel type; /* CL_MEM_TYPE_UNKNOWN_INTEL from clSVMAlloc */
    cl_mem_alloc_flags_intel flags;
    cl_svm_mem_flags svm_flags;
    cl_device_id device; /* retained; or NULL */
    cl_context payer;    /* whose budget it counts against */
};

struct context_memory {
    struct heap heap;  /* of its memory objects too */
    struct mutex lock; /* guards `allocations` */
    void *allocations; /* a search tree of struct allocation */
};

/* Completes a new context. Returns false when out of memory. */
bool context_memory_attach(cl_context context);

/* Allocates as `description` says, whose storage is not read. Returns NULL when out of memory. */
void *allocation_create(cl_context context, struct allocation description, size_t alignment);

/* Returns false if no allocation of the context starts at `pointer`. Unless `kept` is NULL, the
 * storage is moved there instead of freed. Under WEFT_CHECK, it goes into quarantine. */
bool allocation_free(cl_context context, void *pointer, struct storage *kept);

/* Copies out the allocation that `pointer` points into, if there is one. */
bool allocation_find(cl_context context, const void *pointer, struct allocation *result);

/* Whether `size` bytes from `pointer`, which points into the allocation, end inside it. */
static inline bool allocation_holds(const struct allocation *allocation, const void *pointer,
                                    size_t size)
{
    return size <=
           allocation->size - (size_t)((const unsigned char *)pointer - allocation->storage.data);
}
