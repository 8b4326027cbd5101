/* Checks of flags, ranges and patterns. */
#include "driver/commands/transfer.h"
#include "driver/memory/budget.h"
#include "driver/queue/queue.h"
#include "icd/error.h"
#include "icd/memory.h"

static bool has_at_most_one(cl_bitfield flags, cl_bitfield among)
{
    flags &= among;
    return (flags & (flags - 1)) == 0;
}

cl_int check_memory_flags(cl_context context, cl_mem_flags flags)
{
    const cl_mem_flags known =
        KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE;
    unsigned long long shown = flags;
    REQUIRE(!(flags & ~known), context, CL_INVALID_VALUE, "flags 0x%llX have unknown bits", shown);
    REQUIRE(has_at_most_one(flags, KERNEL_ACCESS_FLAGS), context, CL_INVALID_VALUE,
            "flags 0x%llX give kernels more than one kind of access", shown);
    REQUIRE(has_at_most_one(flags, HOST_ACCESS_FLAGS), context, CL_INVALID_VALUE,
            "flags 0x%llX give the host more than one kind of access", shown);
    REQUIRE(!(flags & CL_MEM_USE_HOST_PTR) || has_at_most_one(flags, HOST_POINTER_FLAGS), context,
            CL_INVALID_VALUE,
            "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
    return CL_SUCCESS;
}

cl_int check_allocation_size(cl_context context, size_t size)
{
    REQUIRE(size, context, CL_INVALID_BUFFER_SIZE, "size is 0");
    REQUIRE(size <= budget_largest_object(), context, CL_INVALID_BUFFER_SIZE,
            "size %zu is above CL_DEVICE_MAX_MEM_ALLOC_SIZE, %zu", size, budget_largest_object());
    return CL_SUCCESS;
}

cl_int check_budget(cl_context context, size_t size, cl_int code)
{
    REQUIRE(budget_has_room(context, size), context, code,
            "%zu more bytes would pass WEFT_MEMORY_LIMIT, %zu for each device", size,
            budget_device_bytes());
    return CL_SUCCESS;
}

cl_int check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_pointer)
{
    bool is_needed = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    REQUIRE(is_needed == (host_pointer != NULL), context, CL_INVALID_HOST_PTR,
            "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
            is_needed ? "NULL despite" : "given without");
    return CL_SUCCESS;
}

/* A view may ask for the parent's access or for `least`, or for anything if the parent has `most`.
 */
static cl_int inherit_access(cl_mem parent, cl_mem_flags *flags, cl_mem_flags kind,
                             cl_mem_flags least, cl_mem_flags most)
{
    cl_mem_flags asked = *flags & kind, held = parent->flags & kind;
    REQUIRE(!asked || !held || asked == held || asked == least || held == most, parent->context,
            CL_INVALID_VALUE, "flags 0x%llX allow access that the parent's flags 0x%llX do not",
            (unsigned long long)*flags, (unsigned long long)parent->flags);
    if (!asked)
        *flags |= held;
    return CL_SUCCESS;
}

cl_int inherit_memory_flags(cl_mem parent, cl_mem_flags *flags)
{
    TRY(check_memory_flags(parent->context, *flags));
    REQUIRE(!(*flags & HOST_POINTER_FLAGS), parent->context, CL_INVALID_VALUE,
            "an object made from another takes no CL_MEM_*_HOST_PTR flag");
    TRY(inherit_access(parent, flags, KERNEL_ACCESS_FLAGS, 0, CL_MEM_READ_WRITE));
    TRY(inherit_access(parent, flags, HOST_ACCESS_FLAGS, CL_MEM_HOST_NO_ACCESS, 0));
    *flags |= parent->flags & HOST_POINTER_FLAGS;
    return CL_SUCCESS;
}

cl_int check_operand(cl_command_queue queue, cl_mem memory, enum operand_kind kind)
{
    bool is_image = kind == IMAGE_OPERAND;
    static const char *const kinds[] = {"a buffer", "an image"};
    TRY(check_handle(queue->context, memory, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT));
    REQUIRE(memory->type != CL_MEM_OBJECT_PIPE, queue->context, CL_INVALID_MEM_OBJECT,
            "expected %s, but the object is a pipe", kinds[is_image]);
    REQUIRE(memory_is_image(memory) == is_image, queue->context, CL_INVALID_MEM_OBJECT,
            "expected %s, but the object is %s", kinds[is_image], kinds[!is_image]);
    REQUIRE(memory->context == queue->context, queue->context, CL_INVALID_CONTEXT,
            "%s belongs to another context than the queue", kinds[is_image]);
    return CL_SUCCESS;
}

cl_int check_buffer_range(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size)
{
    TRY(check_operand(queue, buffer, BUFFER_OPERAND));
    REQUIRE(offset <= buffer->size && size <= buffer->size - offset, queue->context,
            CL_INVALID_VALUE, "offset %zu and size %zu reach past the buffer's %zu bytes", offset,
            size, buffer->size);
    return CL_SUCCESS;
}

cl_int check_host_access(cl_mem memory, cl_map_flags access)
{
    bool reads = access & CL_MAP_READ, writes = access & ~(cl_map_flags)CL_MAP_READ;
    REQUIRE(!reads || !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
            memory->context, CL_INVALID_OPERATION,
            "the object's CL_MEM_HOST_* flag forbids the host to read it");
    REQUIRE(!writes || !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
            memory->context, CL_INVALID_OPERATION,
            "the object's CL_MEM_HOST_* flag forbids the host to write it");
    return CL_SUCCESS;
}

cl_int check_map_flags(cl_context context, cl_map_flags flags)
{
    REQUIRE(flags == CL_MAP_WRITE_INVALIDATE_REGION ||
                !(flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE)),
            context, CL_INVALID_VALUE, "map_flags 0x%llX are no valid combination",
            (unsigned long long)flags);
    return CL_SUCCESS;
}

cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags)
{
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    REQUIRE(!(flags & ~known), context, CL_INVALID_VALUE,
            "migration flags 0x%llX have unknown bits", (unsigned long long)flags);
    return CL_SUCCESS;
}

cl_int check_pattern(cl_context context, const void *pattern, size_t pattern_size, uintptr_t start,
                     size_t size)
{
    REQUIRE(pattern, context, CL_INVALID_VALUE, "pattern is NULL");
    REQUIRE(pattern_size && pattern_size <= LARGEST_PATTERN &&
                has_at_most_one(pattern_size, SIZE_MAX),
            context, CL_INVALID_VALUE, "pattern_size %zu is not a power of two up to %d",
            pattern_size, LARGEST_PATTERN);
    REQUIRE(((start | size) & (pattern_size - 1)) == 0, context, CL_INVALID_VALUE,
            "pattern_size %zu does not divide both the start %zu and the size %zu", pattern_size,
            (size_t)start, size);
    return CL_SUCCESS;
}
