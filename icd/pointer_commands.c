/* Entry points that enqueue commands on pointers. Shared virtual memory and unified shared memory
 * have twins of most, and any memory of the process will do for either. */
#include "driver/commands/lifetime.h"
#include "driver/commands/migration.h"
#include "driver/memory/allocation.h"
#include "icd/command_buffer.h"
#include "icd/error.h"
#include "icd/memory.h"
#include "icd/transfer.h"

static cl_int check_pointer(cl_command_queue queue, const void *pointer, size_t size)
{
    TRY(check_queue(queue));
    REQUIRE(pointer, queue->context, CL_INVALID_VALUE, "a pointer is NULL");
    REQUIRE(size <= PTRDIFF_MAX && (uintptr_t)pointer <= UINTPTR_MAX - size, queue->context,
            CL_INVALID_VALUE, "size %zu at %p reaches past the address space", size, pointer);
    return CL_SUCCESS;
}

static cl_int build_pointer_copy(BUILDER_PARAMETERS, void *target, const void *source, size_t size)
{
    TRY(check_pointer(queue, target, size));
    TRY(check_pointer(queue, source, size));
    return build_copy(queue, command, type, host_box(target), host_box(source),
                      linear_extent(size));
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *target,
                          const void *source, size_t size, ORDER_PARAMETERS)
{
    ENQUEUE_WITH(build_pointer_copy, CL_COMMAND_SVM_MEMCPY, blocking, target, source, size);
}

DEFINE_RECORDER(clCommandSVMMemcpyKHR, CL_COMMAND_SVM_MEMCPY, build_pointer_copy, void *,
                const void *, size_t)

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocking, void *target,
                            const void *source, size_t size, ORDER_PARAMETERS)
{
    ENQUEUE_WITH(build_pointer_copy, CL_COMMAND_MEMCPY_INTEL, blocking, target, source, size);
}

static cl_int build_pointer_fill(BUILDER_PARAMETERS, void *target, const void *pattern,
                                 size_t pattern_size, size_t size)
{
    TRY(check_pointer(queue, target, size));
    TRY(check_pattern(queue->context, pattern, pattern_size, (uintptr_t)target, size));
    *command =
        fill_command_create(type, host_box(target), linear_extent(size), pattern, pattern_size);
    return CL_SUCCESS;
}

DEFINE_TWINS(SVMMemFill, CL_COMMAND_SVM_MEMFILL, build_pointer_fill, void *, const void *, size_t,
             size_t)
DEFINE_ENQUEUER(clEnqueueMemFillINTEL, CL_COMMAND_MEMFILL_INTEL, build_pointer_fill, void *,
                const void *, size_t, size_t)

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void *target, cl_int value, size_t size,
                            ORDER_PARAMETERS)
{
    return clEnqueueMemFillINTEL(queue, target, &(cl_uchar){(cl_uchar)value}, 1, size, wait_count,
                                 wait_list, event);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                       size_t size, ORDER_PARAMETERS)
{
    TRY(check_pointer(queue, pointer, size));
    REQUIRE(size, queue->context, CL_INVALID_VALUE, "size is 0");
    TRY(check_map_flags(queue->context, flags));
    return enqueue_nothing(queue, CL_COMMAND_SVM_MAP, blocking, ORDER);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, ORDER_PARAMETERS)
{
    TRY(check_pointer(queue, pointer, 0));
    return enqueue_nothing(queue, CL_COMMAND_SVM_UNMAP, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void **pointers,
                              const size_t *sizes, cl_mem_migration_flags flags, ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    REQUIRE(count && pointers, queue->context, CL_INVALID_VALUE, "the list of pointers is empty");
    for (cl_uint i = 0; i < count; i++) {
        struct allocation allocation;
        size_t size = sizes ? sizes[i] : 0;
        TRY(check_pointer(queue, pointers[i], size));
        REQUIRE(!allocation_find(queue->context, pointers[i], &allocation) ||
                    allocation_holds(&allocation, pointers[i], size),
                queue->context, CL_INVALID_VALUE,
                "size %zu of pointer %u reaches past its allocation", size, i);
    }
    TRY(check_migration_flags(queue->context, flags));
    struct command *migration =
        migration_of_pointers(queue, CL_COMMAND_SVM_MIGRATE_MEM, flags, count, pointers, sizes);
    return enqueue(queue, migration, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void *pointer, size_t size,
                                cl_mem_migration_flags flags, ORDER_PARAMETERS)
{
    TRY(check_pointer(queue, pointer, size));
    TRY(check_migration_flags(queue->context, flags));
    struct command *migration =
        migration_of_pointers(queue, CL_COMMAND_MIGRATEMEM_INTEL, flags, 1, &pointer, &size);
    return enqueue(queue, migration, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void *pointer, size_t size,
                               cl_mem_advice_intel advice, ORDER_PARAMETERS)
{
    TRY(check_pointer(queue, pointer, size));
    REQUIRE(!advice, queue->context, CL_INVALID_VALUE, "advice 0x%X is not supported", advice);
    return enqueue_nothing(queue, CL_COMMAND_MEMADVISE_INTEL, CL_NON_BLOCKING, ORDER);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void *pointers[],
                        free_callback *callback, void *user_data, ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    REQUIRE(!count == !pointers, queue->context, CL_INVALID_VALUE,
            "num_svm_pointers is %u, but svm_pointers is %p", count, (void *)pointers);
    struct command *command = free_command_create(queue, count, pointers, callback, user_data);
    return enqueue(queue, command, CL_NON_BLOCKING, ORDER);
}
