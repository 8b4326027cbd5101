/* Memory objects: buffers, sub-buffers, images and pipes. The host and the device share one copy of
 * the bytes, whose address never changes. */
#pragma once

#include "base/os/lock.h"
#include "driver/memory/storage.h"
#include "driver/object/destructor.h"
#include "driver/object/object.h"
#include "weft/image.h"

struct mapping;

struct _cl_mem {
    struct object object;
    cl_context context; /* retained */
    cl_mem_object_type type;
    cl_mem_flags flags;  /* with those inherited from the parent */
    unsigned char *data; /* what a kernel's pointer argument is set to */
    size_t size;
    cl_mem parent;           /* retained: the buffer under a sub-buffer or an image, or NULL */
    struct storage storage;  /* empty if the bytes are the parent's or the application's */
    size_t budget_bytes;     /* what a release gives back */
    struct weft_image image; /* what a kernel's image argument is set to */
    cl_image_format format;
    size_t pixel_size;
    size_t pixels[3]; /* in each of the API's coordinates: see image.h */
    struct property_list properties;
    destructor_stack destructors;
    enum releaser releaser; /* of its last reference */

    struct taints *taints; /* see taints.h; or NULL */

    /* See mapping.c. The lock of memory_whole() guards the fields below. */
    struct mutex lock;
    struct mapping *mappings;
    uint64_t last_mapping;
    cl_uint map_count;
};

/* With CL_MEM_USE_HOST_PTR the object lives at `host_pointer`; otherwise it gets storage of its
 * own, which is not initialized. Both return NULL when out of memory. */
cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                     void *host_pointer);
cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                          size_t size);

/* Takes NULL too. See destructor.h for who calls the destructor callbacks. */
void memory_release_as(cl_mem memory, enum releaser releaser);

static inline void memory_release(cl_mem memory)
{
    memory_release_as(memory, RELEASER_DRIVER);
}

static inline bool memory_is_buffer(cl_mem memory)
{
    return memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool memory_is_image(cl_mem memory)
{
    return !memory_is_buffer(memory) && memory->type != CL_MEM_OBJECT_PIPE;
}

/* The object that a view is of in the end, or the object itself. Takes NULL too. */
static inline cl_mem memory_whole(cl_mem memory)
{
    while (memory && memory->parent)
        memory = memory->parent;
    return memory;
}

/* A buffer has no other property. */
static inline bool memory_has_device_address(cl_mem memory)
{
    cl_mem whole = memory->parent ? memory->parent : memory;
    return memory_is_buffer(memory) && whole->properties.values[1];
}
