/* Entry points that make buffers and sub-buffers. */
#include "driver/memory/allocation.h"
#include "driver/memory/taints.h"
#include "icd/error.h"
#include "icd/memory.h"
#include "icd/properties.h"
#include "icd/transfer.h"
#include "weft/abi.h"

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_pointer,
                                    cl_int *error)
{
    TRY_CREATE(check_context(context));
    struct property address = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE, CL_TRUE, CL_FALSE};
    struct property_list given;
    TRY_CREATE(read_properties(context, properties, &address, 1, CL_INVALID_PROPERTY, &given));
    TRY_CREATE(check_memory_flags(context, flags));
    TRY_CREATE(check_allocation_size(context, size));
    struct allocation shared;
    REQUIRE_CREATE(!host_pointer || !allocation_find(context, host_pointer, &shared) ||
                       allocation_holds(&shared, host_pointer, size),
                   context, CL_INVALID_BUFFER_SIZE,
                   "size %zu reaches past the shared allocation that host_ptr points into", size);
    TRY_CREATE(check_host_pointer(context, flags, host_pointer));
    cl_mem buffer = memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size, host_pointer);
    if (buffer) {
        buffer->properties = given;
        if (memory_has_device_address(buffer))
            taints_give_up(buffer);
        if (flags & CL_MEM_COPY_HOST_PTR)
            box_initialize(buffer_box(buffer, 0), host_box(host_pointer), linear_extent(size));
    }
    return memory_created(context, buffer, size, error);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_pointer,
                      cl_int *error)
{
    return clCreateBufferWithProperties(context, NULL, flags, size, host_pointer, error);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *description, cl_int *error)
{
    const cl_buffer_region *region = description;
    TRY_CREATE(check_memory(buffer));
    cl_context context = buffer->context;
    REQUIRE_CREATE(memory_is_buffer(buffer) && !buffer->parent, context, CL_INVALID_MEM_OBJECT,
                   "a sub-buffer cannot be made of an image, a pipe or another sub-buffer");
    REQUIRE_CREATE(type == CL_BUFFER_CREATE_TYPE_REGION && region, context, CL_INVALID_VALUE,
                   "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a region");
    REQUIRE_CREATE(region->size, context, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
    REQUIRE_CREATE(region->origin <= buffer->size && region->size <= buffer->size - region->origin,
                   context, CL_INVALID_VALUE,
                   "origin %zu and size %zu reach past the buffer's %zu bytes", region->origin,
                   region->size, buffer->size);
    REQUIRE_CREATE(region->origin % WEFT_ALIGNMENT == 0, context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                   "origin %zu is not a multiple of %d bytes", region->origin, WEFT_ALIGNMENT);
    TRY_CREATE(inherit_memory_flags(buffer, &flags));
    cl_mem part =
        memory_create_view(buffer, CL_MEM_OBJECT_BUFFER, flags, region->origin, region->size);
    return created(buffer->context, part, error);
}
