/* Entry points that take any memory object. */
#include "icd/memory.h"

#include "driver/commands/lifetime.h"
#include "driver/commands/migration.h"
#include "driver/memory/allocation.h"
#include "driver/memory/mapping.h"
#include "icd/enqueue.h"
#include "icd/error.h"
#include "icd/info.h"

cl_mem memory_created(cl_context context, cl_mem memory, size_t size, cl_int *error)
{
    if (memory)
        return created(context, memory, error);
    TRY_CREATE(check_budget(context, size, CL_MEM_OBJECT_ALLOCATION_FAILURE));
    return refuse(error, FAIL(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                              "the system has no %zu bytes to give", size));
}

cl_int clSetMemObjectDestructorCallback(cl_mem memory, void (*callback)(cl_mem, void *),
                                        void *user_data)
{
    TRY(check_memory(memory));
    REQUIRE(callback, memory->context, CL_INVALID_VALUE, "pfn_notify is NULL");
    struct destructor_call call = {.memory = callback, .user_data = user_data};
    return CHECK_ALLOCATED(memory->context, destructor_push(&memory->destructors, call));
}

static bool uses_shared_pointer(cl_mem memory)
{
    struct allocation allocation;
    return memory_is_buffer(memory) && memory->flags & CL_MEM_USE_HOST_PTR &&
           allocation_find(memory->context, memory->data, &allocation);
}

static cl_int device_address_info(cl_mem memory, struct info info)
{
    REQUIRE(memory_has_device_address(memory), memory->context, CL_INVALID_OPERATION,
            "the object is no buffer made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    cl_uint count = memory->context->device_count;
    TRY(info_reserve(info, count * sizeof(cl_mem_device_address_ext)));
    for (cl_uint i = 0; info.value && i < count; i++)
        ((cl_mem_device_address_ext *)info.value)[i] = (uintptr_t)memory->data;
    return CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem memory, INFO_PARAMETERS)
{
    TRY(check_memory(memory));
    struct info info = INFO_FOR(memory->context);
    QUERY(CL_MEM_TYPE, cl_mem_object_type, memory->type);
    QUERY(CL_MEM_FLAGS, cl_mem_flags, memory->flags);
    QUERY(CL_MEM_SIZE, size_t, memory->size);
    QUERY(CL_MEM_HOST_PTR, void *, (memory->flags & CL_MEM_USE_HOST_PTR) ? memory->data : NULL);
    QUERY(CL_MEM_MAP_COUNT, cl_uint, mapping_count_open(memory));
    QUERY(CL_MEM_REFERENCE_COUNT, cl_uint, object_references(memory));
    QUERY(CL_MEM_CONTEXT, cl_context, memory->context);
    QUERY(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, memory->parent);
    QUERY(CL_MEM_OFFSET, size_t, memory->parent ? memory->data - memory->parent->data : 0);
    QUERY(CL_MEM_USES_SVM_POINTER, cl_bool, uses_shared_pointer(memory));
    QUERY_WITH(CL_MEM_PROPERTIES, INFO_PROPERTIES(info, memory->properties));
    QUERY_WITH(CL_MEM_DEVICE_ADDRESS_EXT, device_address_info(memory, info));
    return info_unknown(info);
}

static cl_int check_any_memory(cl_command_queue queue, cl_mem memory)
{
    TRY(check_handle(queue->context, memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT));
    REQUIRE(memory->context == queue->context, queue->context, CL_INVALID_CONTEXT,
            "the object belongs to another context than the queue");
    return CL_SUCCESS;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *pointer,
                               ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    TRY(check_any_memory(queue, memory));
    REQUIRE(memory->type != CL_MEM_OBJECT_PIPE, queue->context, CL_INVALID_MEM_OBJECT,
            "a pipe cannot be mapped");
    uint64_t mapping = mapping_close(memory, pointer);
    REQUIRE(mapping, queue->context, CL_INVALID_VALUE, "mapped_ptr %p is no mapping of this object",
            pointer);
    /* Commands before it may still use the mapped pointer, after the application's last release. */
    struct command *unmap = mapping_command_create(CL_COMMAND_UNMAP_MEM_OBJECT, memory, mapping);
    cl_int status = enqueue(queue, unmap, CL_NON_BLOCKING, ORDER);
    if (status != CL_SUCCESS)
        mapping_open(memory, pointer, 0, 0);
    return status;
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                  cl_mem_migration_flags flags, ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    REQUIRE(count && objects, queue->context, CL_INVALID_VALUE, "the list of objects is empty");
    for (cl_uint i = 0; i < count; i++)
        TRY(check_any_memory(queue, objects[i]));
    TRY(check_migration_flags(queue->context, flags));
    return enqueue(queue, migration_of_objects(queue, flags, count, objects), CL_NON_BLOCKING,
                   ORDER);
}
