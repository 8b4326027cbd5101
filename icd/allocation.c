/* Entry points that allocate, free and describe shared virtual memory and unified shared memory. */
#include "driver/memory/allocation.h"

#include "driver/commands/lifetime.h"
#include "driver/object/device.h"
#include "driver/object/limits.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/memory.h"
#include "icd/properties.h"
#include "weft/abi.h"

static cl_int check_request(cl_context context, size_t size, cl_uint alignment,
                            cl_uint largest_alignment)
{
    REQUIRE(!(alignment & (alignment - 1)) && alignment <= largest_alignment, context,
            CL_INVALID_VALUE, "alignment %u is not a power of two up to %u", alignment,
            largest_alignment);
    TRY(check_allocation_size(context, size));
    return check_budget(context, size, CL_OUT_OF_RESOURCES);
}

static cl_int check_svm_flags(cl_context context, cl_svm_mem_flags flags)
{
    const cl_svm_mem_flags sharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    REQUIRE(!(flags & ~(sharing | KERNEL_ACCESS_FLAGS)), context, CL_INVALID_VALUE,
            "flags 0x%llX have bits that are not for SVM", (unsigned long long)flags);
    REQUIRE((flags & sharing) != CL_MEM_SVM_ATOMICS, context, CL_INVALID_VALUE,
            "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
    return check_memory_flags(context, flags & ~sharing);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    TRY_CREATE(NULL, check_context(context));
    TRY_CREATE(NULL, check_svm_flags(context, flags));
    TRY_CREATE(NULL, check_request(context, size, alignment, LIMIT_SVM_ALIGNMENT));
    struct allocation description = {
        .size = size, .type = CL_MEM_TYPE_UNKNOWN_INTEL, .svm_flags = flags};
    return created(context, allocation_create(context, description, alignment), NULL);
}

static cl_int free_pointer(cl_context context, void *pointer)
{
    TRY(check_context(context));
    REQUIRE(!pointer || allocation_free(context, pointer, NULL), context, CL_INVALID_VALUE,
            "no allocation of this context starts at %p", pointer);
    return CL_SUCCESS;
}

void clSVMFree(cl_context context, void *pointer)
{
    free_pointer(context, pointer);
}

cl_int clMemFreeINTEL(cl_context context, void *pointer)
{
    return free_pointer(context, pointer);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *pointer)
{
    TRY(check_context(context));
    cl_int error = pointer ? free_after_users(context, pointer) : CL_SUCCESS;
    REQUIRE(error != CL_INVALID_VALUE, context, error, "no allocation of this context starts at %p",
            pointer);
    return error ? OUT_OF_HOST_MEMORY(context) : CL_SUCCESS;
}

static cl_int read_allocation_flags(cl_context context, const cl_mem_properties_intel *properties,
                                    struct allocation *description)
{
    const cl_mem_alloc_flags_intel placements =
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    struct property flags = {CL_MEM_ALLOC_FLAGS_INTEL, 0,
                             placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
    struct property_list given;
    TRY(read_properties(context, properties, &flags, 1, CL_INVALID_PROPERTY, &given));
    cl_mem_alloc_flags_intel placement = flags.value & placements;
    REQUIRE(!placement ||
                (description->type == CL_MEM_TYPE_SHARED_INTEL && placement != placements),
            context, CL_INVALID_PROPERTY,
            "only a shared allocation takes an initial placement, and only one");
    description->flags = flags.value;
    return CL_SUCCESS;
}

/* A sub-device may stand in for a device of the context that it is part of. */
static cl_int check_owner(cl_context context, cl_device_id device)
{
    TRY(check_handle(context, device, OBJECT_DEVICE, CL_INVALID_DEVICE));
    while (device && !context_has_device(context, device))
        device = device->parent;
    REQUIRE(device, context, CL_INVALID_DEVICE, "the device is not one of the context's");
    return CL_SUCCESS;
}

static void *allocate_unified(cl_context context, struct allocation description,
                              const cl_mem_properties_intel *properties, cl_uint alignment,
                              cl_int *error)
{
    TRY_CREATE(error, check_context(context));
    if (description.device || description.type == CL_MEM_TYPE_DEVICE_INTEL)
        TRY_CREATE(error, check_owner(context, description.device));
    TRY_CREATE(error, read_allocation_flags(context, properties, &description));
    TRY_CREATE(error, check_request(context, description.size, alignment, WEFT_ALIGNMENT));
    return created(context, allocation_create(context, description, alignment), error);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                          size_t size, cl_uint alignment, cl_int *error)
{
    struct allocation description = {.size = size, .type = CL_MEM_TYPE_HOST_INTEL};
    return allocate_unified(context, description, properties, alignment, error);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *error)
{
    struct allocation description = {
        .size = size, .type = CL_MEM_TYPE_DEVICE_INTEL, .device = device};
    return allocate_unified(context, description, properties, alignment, error);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *error)
{
    struct allocation description = {
        .size = size, .type = CL_MEM_TYPE_SHARED_INTEL, .device = device};
    return allocate_unified(context, description, properties, alignment, error);
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void *pointer, INFO_PARAMETERS)
{
    TRY(check_context(context));
    struct allocation allocation;
    if (!allocation_find(context, pointer, &allocation) ||
        allocation.type == CL_MEM_TYPE_UNKNOWN_INTEL)
        allocation = (struct allocation){.type = CL_MEM_TYPE_UNKNOWN_INTEL};
    struct info info = INFO_FOR(context);
    QUERY(CL_MEM_ALLOC_TYPE_INTEL, cl_unified_shared_memory_type_intel, allocation.type);
    QUERY(CL_MEM_ALLOC_BASE_PTR_INTEL, void *, allocation.storage.data);
    QUERY(CL_MEM_ALLOC_SIZE_INTEL, size_t, allocation.size);
    QUERY(CL_MEM_ALLOC_DEVICE_INTEL, cl_device_id, allocation.device);
    QUERY(CL_MEM_ALLOC_FLAGS_INTEL, cl_mem_alloc_flags_intel, allocation.flags);
    return info_unknown(info);
}
