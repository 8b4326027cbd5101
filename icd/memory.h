/* Rules that buffers, images and shared allocations have in common. */
#pragma once

#include "driver/memory/memory.h"

enum {
    KERNEL_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

/* Checks of a new object. */
cl_int check_memory_flags(cl_context context, cl_mem_flags flags);
cl_int check_allocation_size(cl_context context, size_t size);
/* Gives `code` if there is no room for `size` more bytes. */
cl_int check_budget(cl_context context, size_t size, cl_int code);
cl_int check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_pointer);

/* Checks the flags of a view of `parent`, and adds those that it inherits. */
cl_int inherit_memory_flags(cl_mem parent, cl_mem_flags *flags);

/* Ends an entry point that makes an object of `size` bytes. NULL means that memory ran out. */
cl_mem memory_created(cl_context context, cl_mem memory, size_t size, cl_int *error);

/* Check that an object in a command is of that kind, and of the queue's context. */
enum operand_kind { BUFFER_OPERAND, IMAGE_OPERAND };
cl_int check_operand(cl_command_queue queue, cl_mem memory, enum operand_kind kind);
cl_int check_buffer_range(cl_command_queue queue, cl_mem buffer, size_t offset, size_t size);

/* The host may read, or write, as `access` says. */
cl_int check_host_access(cl_mem memory, cl_map_flags access);
cl_int check_map_flags(cl_context context, cl_map_flags flags);
cl_int check_migration_flags(cl_context context, cl_mem_migration_flags flags);

/* `start` is the fill's offset or address. */
cl_int check_pattern(cl_context context, const void *pattern, size_t pattern_size, uintptr_t start,
                     size_t size);
