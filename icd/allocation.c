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

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    const cl_svm_mem_flags sharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    cl_int *error = NULL;
    TRY_CREATE(check_context(context));
    REQUIRE_CREATE(!(flags & ~(sharing | KERNEL_ACCESS_FLAGS)), context, CL_INVALID_VALUE,
                   "flags 0x%llX have bits that are not for SVM", (unsigned long long)flags);
    REQUIRE_CREATE((flags & sharing) != CL_MEM_SVM_ATOMICS, context, CL_INVALID_VALUE,
                   "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
    TRY_CREATE(check_memory_flags(context, flags & ~sharing));
    TRY_CREATE(check_request(context, size, alignment, LIMIT_SVM_ALIGNMENT));
    struct allocation description = {
        .size = size, .type = CL_MEM_TYPE_UNKNOWN_INTEL, .svm_flags = flags};
    return created(context, allocation_create(context, description, alignment), error);
}

cl_int clMemFreeINTEL(cl_context context, void *pointer)
{
    TRY(check_context(context));
    REQUIRE(!pointer || allocation_free(context, pointer, NULL), context, CL_INVALID_VALUE,
            "no allocation of this context starts at %p", pointer);
    return CL_SUCCESS;
}

void clSVMFree(cl_context context, void *pointer)
{
    clMemFreeINTEL(context, pointer);
}

cl_int clMemBlockingFreeINTEL(cl_context context, void *pointer)
{
    TRY(check_context(context));
    cl_int error = pointer ? free_after_users(context, pointer) : CL_SUCCESS;
    REQUIRE(error != CL_INVALID_VALUE, context, error, "no allocation of this context starts at %p",
            pointer);
    return error ? OUT_OF_HOST_MEMORY(context) : CL_SUCCESS;
}

static void *allocate_unified(cl_context context, cl_unified_shared_memory_type_intel type,
                              cl_device_id device, const cl_mem_properties_intel *properties,
                              size_t size, cl_uint alignment, cl_int *error)
{
    TRY_CREATE(check_context(context));
    if (device || type == CL_MEM_TYPE_DEVICE_INTEL) {
        TRY_CREATE(check_handle(context, device, OBJECT_DEVICE, CL_INVALID_DEVICE));
        /* A sub-device may stand in for a device of the context that it is part of. */
        cl_device_id whole = device;
        while (whole && !context_has_device(context, whole))
            whole = whole->parent;
        REQUIRE_CREATE(whole, context, CL_INVALID_DEVICE, "the device is not one of the context's");
    }
    const cl_mem_alloc_flags_intel placements =
        CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
    struct property flags = {CL_MEM_ALLOC_FLAGS_INTEL, 0,
                             placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
    struct property_list given;
    TRY_CREATE(read_properties(context, properties, &flags, 1, CL_INVALID_PROPERTY, &given));
    cl_mem_alloc_flags_intel placement = flags.value & placements;
    REQUIRE_CREATE(!placement || (type == CL_MEM_TYPE_SHARED_INTEL && placement != placements),
                   context, CL_INVALID_PROPERTY,
                   "only a shared allocation takes an initial placement, and only one");
    TRY_CREATE(check_request(context, size, alignment, WEFT_ALIGNMENT));
    struct allocation description = {.size = size, type, flags.value, .device = device};
    return created(context, allocation_create(context, description, alignment), error);
}

void *clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel *properties,
                          size_t size, cl_uint alignment, cl_int *error)
{
    return allocate_unified(context, CL_MEM_TYPE_HOST_INTEL, NULL, properties, size, alignment,
                            error);
}

void *clDeviceMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *error)
{
    return allocate_unified(context, CL_MEM_TYPE_DEVICE_INTEL, device, properties, size, alignment,
                            error);
}

void *clSharedMemAllocINTEL(cl_context context, cl_device_id device,
                            const cl_mem_properties_intel *properties, size_t size,
                            cl_uint alignment, cl_int *error)
{
    return allocate_unified(context, CL_MEM_TYPE_SHARED_INTEL, device, properties, size, alignment,
                            error);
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
