/* The life of a kernel object, and its argument block. */
#include "driver/program/kernel.h"

#include "base/settings.h"
#include "driver/memory/allocation.h"
#include "driver/memory/memory.h"
#include "driver/object/sampler.h"
#include "topology/topology.h"
#include "weft/variant.h"

#include <stdlib.h>
#include <string.h>

/* Small values and the sizes of small buffers are offered to the compiler, which may build them in:
 * as strides or loop lengths, tables in registers, or privatized counters. An offer is part of the
 * cache's key, so few are made. */
enum { MOST_OFFERED_VALUE = 32, MOST_TABLE_BYTES = 512, MOST_COUNTER_BYTES = 64 << 10 };

/* The arguments, the constants and the block follow the kernel in one allocation. */
static size_t tail_bytes(const struct function *function)
{
    return function->parameter_count * sizeof(struct argument) +
           function->constant_count * sizeof(uint32_t) + function->block_bytes;
}

cl_kernel kernel_create(cl_program program, struct function *function)
{
    cl_kernel kernel = calloc(1, sizeof *kernel + tail_bytes(function));
    if (!kernel)
        return NULL;
    object_init(kernel, OBJECT_KERNEL);
    object_retain(program);
    program_attach(program);
    kernel->program = program;
    kernel->function = function;
    kernel->unset_count = function->parameter_count;
    kernel->constants = (uint32_t *)(kernel->arguments + function->parameter_count);
    kernel->block = (char *)(kernel->constants + function->constant_count);
    return kernel;
}

cl_kernel kernel_clone(cl_kernel kernel)
{
    cl_kernel clone = kernel_create(kernel->program, kernel->function);
    if (!clone)
        return NULL;
    clone->unset_count = kernel->unset_count;
    clone->indirect_kinds = kernel->indirect_kinds;
    clone->lowest_listed = kernel->lowest_listed;
    clone->highest_listed = kernel->highest_listed;
    memcpy(clone->arguments, kernel->arguments, tail_bytes(kernel->function));
    return clone;
}

void kernel_release(cl_kernel kernel)
{
    if (!object_release(kernel))
        return;
    program_detach(kernel->program);
    program_release(kernel->program);
    free(kernel);
}

struct function *kernel_function_for(cl_kernel kernel, cl_device_id device)
{
    const struct device_build *build = program_build_used_by(kernel->program, device);
    if (!build || !build_is_executable(build))
        return NULL;
    if (build->binary == kernel->function->binary)
        return kernel->function;
    return binary_find(build->binary, kernel->function->name);
}

/* `bytes` go into the block, and may be NULL. */
static void set(cl_kernel kernel, cl_uint index, struct argument argument, const void *bytes)
{
    const struct parameter *parameter = &kernel->function->parameters[index];
    kernel->unset_count -= !kernel->arguments[index].is_set;
    argument.is_set = true;
    if (argument.start != kernel->arguments[index].start ||
        argument.end != kernel->arguments[index].end ||
        argument.is_near_end != kernel->arguments[index].is_near_end)
        atomic_store_explicit(&kernel->variant_flags, 0, memory_order_relaxed);
    kernel->arguments[index] = argument;
    if (bytes)
        memcpy(kernel->block + parameter->offset, bytes, parameter->size);
}

static void set_constant(cl_kernel kernel, cl_uint index, uint32_t constant)
{
    kernel->constants[kernel->function->parameters[index].constant_index] = constant;
}

static struct argument holding(cl_mem memory)
{
    uintptr_t start = memory ? (uintptr_t)memory->data : 0;
    return (struct argument){
        .start = start, .end = memory ? start + memory->size : 0, .memory = memory};
}

void kernel_set_value(cl_kernel kernel, cl_uint index, const void *value)
{
    uint32_t word = 0;
    if (kernel->function->parameters[index].size == sizeof word)
        memcpy(&word, value, sizeof word);
    set(kernel, index, (struct argument){.offer = word <= MOST_OFFERED_VALUE ? word : 0}, value);
}

void kernel_set_local(cl_kernel kernel, cl_uint index, size_t size)
{
    /* Only checks have a use for the size. */
    uint32_t offer = settings()->check && size <= UINT32_MAX ? (uint32_t)size : 0;
    set(kernel, index, (struct argument){.local_bytes = size, .offer = offer}, NULL);
}

static bool may_be_counters(const struct function *function, cl_uint index, size_t size)
{
    return !function->parameters[index].is_read_only && function->flags & WEFT_KERNEL_HAS_ATOMICS &&
           size <= MOST_COUNTER_BYTES;
}

/* The host's own memory may be unaligned, and the kernel may reach a buffer that has an address in
 * other ways. */
static bool offers_size(const struct function *function, cl_uint index, cl_mem buffer)
{
    if (buffer->flags & CL_MEM_USE_HOST_PTR || memory_has_device_address(buffer))
        return false;
    if (function->parameters[index].is_read_only) /* checks take the size to be readable */
        return buffer->size <= MOST_TABLE_BYTES && !(buffer->flags & CL_MEM_WRITE_ONLY);
    /* Programs often leave out a table's `const`. Its size tells it from most other buffers. */
    if (buffer->size >= MOST_TABLE_BYTES / 4 && buffer->size <= MOST_TABLE_BYTES &&
        !(buffer->size & (buffer->size - 1)))
        return true;
    return may_be_counters(function, index, buffer->size);
}

void kernel_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    const void *pointer = buffer ? buffer->data : NULL;
    struct argument argument = holding(buffer);
    argument.offer =
        buffer && offers_size(kernel->function, index, buffer) ? (uint32_t)buffer->size : 0;
    set(kernel, index, argument, (const void *)&pointer);
}

void kernel_set_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    struct allocation allocation;
    struct argument argument = {.end = pointer ? UINTPTR_MAX : 0};
    if (pointer && allocation_find(kernel->program->context, pointer, &allocation)) {
        argument.start = (uintptr_t)allocation.storage.data;
        argument.end = argument.start + allocation.size;
        argument.is_near_end = (uintptr_t)pointer != argument.start &&
                               argument.end - (uintptr_t)pointer < WEFT_COMPACT_REACH;
        if ((uintptr_t)pointer == argument.start &&
            may_be_counters(kernel->function, index, allocation.size))
            argument.offer = (uint32_t)allocation.size;
    }
    set(kernel, index, argument, (const void *)&pointer);
}

void kernel_set_image(cl_kernel kernel, cl_uint index, cl_mem image)
{
    set(kernel, index, holding(image), &image->image);
    set_constant(kernel, index, image->image.format);
}

void kernel_set_pipe(cl_kernel kernel, cl_uint index, cl_mem pipe)
{
    set(kernel, index, (struct argument){.memory = pipe}, (const void *)&pipe->data);
}

void kernel_set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    set(kernel, index, (struct argument){0}, &sampler->bits);
    set_constant(kernel, index, sampler->bits);
}

void kernel_list_pointers(cl_kernel kernel, const void *pointers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uintptr_t pointer;
        memcpy(&pointer, (const char *)pointers + i * sizeof pointer, sizeof pointer);
        if (pointer && (!kernel->lowest_listed || pointer < kernel->lowest_listed))
            kernel->lowest_listed = pointer;
        if (pointer > kernel->highest_listed)
            kernel->highest_listed = pointer;
    }
}

static uint32_t find_variant_flags(cl_kernel kernel)
{
    const struct parameter *parameters = kernel->function->parameters;
    uint32_t flags = WEFT_VARIANT_COMPACT | WEFT_VARIANT_DISJOINT;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < kernel->function->parameter_count; i++) {
        const struct argument *one = &kernel->arguments[i];
        if (one->end == UINTPTR_MAX)
            return 0;
        bytes += one->end - one->start;
        if (one->end - one->start > WEFT_COMPACT_LIMIT || one->is_near_end)
            flags &= ~(uint32_t)WEFT_VARIANT_COMPACT;
        for (uint32_t j = 0; j < i && one->end; j++) {
            const struct argument *other = &kernel->arguments[j];
            if (one->start < other->end && other->start < one->end &&
                !(parameters[i].is_read_only && parameters[j].is_read_only))
                flags &= ~(uint32_t)WEFT_VARIANT_DISJOINT;
        }
    }
    uint64_t cached = machine_last_cache_bytes(topology_machine());
    return flags | (cached && bytes >= cached ? WEFT_VARIANT_STREAMING : 0);
}

uint32_t kernel_variant_flags(cl_kernel kernel)
{
    enum { FOUND = 1 << 30 };
    uint32_t flags = atomic_load_explicit(&kernel->variant_flags, memory_order_relaxed);
    if (!flags) {
        flags = find_variant_flags(kernel) | FOUND;
        atomic_store_explicit(&kernel->variant_flags, flags, memory_order_relaxed);
    }
    return flags & ~(uint32_t)FOUND;
}

uint64_t kernel_local_bytes(cl_kernel kernel, const struct function *function)
{
    uint64_t total = function->local_bytes;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (__builtin_add_overflow(total, kernel->arguments[i].local_bytes, &total))
            return UINT64_MAX;
    return total;
}
