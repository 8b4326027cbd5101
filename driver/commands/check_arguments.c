#include "driver/commands/check_arguments.h"

#include "base/settings.h"
#include "driver/memory/allocation.h"
#include "driver/memory/mapping.h"
#include "driver/memory/quarantine.h"
#include "driver/memory/taints.h"

#include <string.h>

enum { SMALLEST_PAGE_BYTES = 4096, MOST_TAINTED_ARGUMENTS = 64 };
/* Which buffers are still unset at an enqueue depends on timing, and each answer is a variant. */
enum { MOST_FITTED_VARIANTS = 6 };

static struct checked_argument argument_at(cl_kernel kernel, uint32_t index)
{
    const struct argument *argument = &kernel->arguments[index];
    const struct parameter *parameter = &kernel->function->parameters[index];
    if (parameter->kind != WEFT_ARGUMENT_POINTER)
        return (struct checked_argument){.size = argument->local_bytes};
    struct checked_argument checked = {
        .buffer = argument->memory,
        .size = argument->end == UINTPTR_MAX ? INT64_MAX : argument->end - argument->start};
    memcpy((void *)&checked.pointer, kernel->block + parameter->offset, sizeof checked.pointer);
    return checked;
}

static struct weft_extent extent_of(cl_kernel kernel, uint32_t index)
{
    struct checked_argument argument = argument_at(kernel, index);
    struct allocation allocation = {0};
    if (!argument.buffer && argument.pointer)
        allocation_find(kernel->program->context, argument.pointer, &allocation);
    cl_mem_flags flags = argument.buffer ? argument.buffer->flags : allocation.svm_flags;
    struct weft_extent extent = {
        .lead = argument.pointer ? (uintptr_t)argument.pointer - kernel->arguments[index].start : 0,
        .readable = flags & CL_MEM_WRITE_ONLY ? 0 : argument.size,
        .writable = flags & CL_MEM_READ_ONLY ? 0 : argument.size,
        .taints = argument.buffer ? taints_of(argument.buffer) : NULL,
    };
    for (int writes = 0; argument.buffer && writes < 2; writes++)
        extent.mapped[writes] = mapping_find_open(argument.buffer, writes);
    return extent;
}

static bool is_odd_pointer(struct checked_argument argument, const struct weft_extent *extent)
{
    uint64_t left_in_page = SMALLEST_PAGE_BYTES - (uintptr_t)argument.pointer % SMALLEST_PAGE_BYTES;
    return extent->lead || !argument.size ||
           (argument.size < WEFT_WIDEST_ACCESS && left_in_page < WEFT_WIDEST_ACCESS);
}

void check_complete_key(cl_kernel kernel, const struct function *function,
                        const struct weft_range *range, struct variant_key *key)
{
    unsigned variant_count = 0;
    for (const struct variant *variant = function->variants; variant; variant = variant->next)
        variant_count++;
    key->flags |= WEFT_VARIANT_CHECKED | WEFT_VARIANT_LINES;
    if (settings()->check == CHECK_ALL)
        key->flags |= WEFT_VARIANT_GLOBAL_RACES | WEFT_VARIANT_TAINTS;
    if (settings()->check == CHECK_ALL && !function->is_block && range->global_size[1] == 1 &&
        range->global_size[2] == 1)
        key->flags |= WEFT_VARIANT_ONE_DIMENSION;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind != WEFT_ARGUMENT_POINTER)
            continue;
        struct checked_argument argument = argument_at(kernel, i);
        struct weft_extent extent = extent_of(kernel, i);
        if (is_odd_pointer(argument, &extent))
            key->flags |= WEFT_VARIANT_ODD_POINTERS;
        if (extent.mapped[true].end)
            key->flags |= WEFT_VARIANT_MAPPED;
        if (argument.size == INT64_MAX) /* there would be no end to its cells */
            key->flags &= ~(uint32_t)WEFT_VARIANT_GLOBAL_RACES;
        if (extent.taints && i < MOST_TAINTED_ARGUMENTS &&
            (taints_remain(argument.buffer) || variant_count >= MOST_FITTED_VARIANTS))
            key->unset_arguments |= UINT64_C(1) << i;
    }
}

void check_capture_arguments(struct checked_launch *launch, cl_kernel kernel)
{
    for (uint32_t i = 0; i < launch->function->parameter_count; i++) {
        launch->arguments[i] = argument_at(kernel, i);
        launch->extents[i] = extent_of(kernel, i);
    }
}

void check_update_arguments(struct checked_launch *launch)
{
    uint64_t untracked = launch->code->shadows.untracked_arguments;
    for (uint32_t i = 0; i < launch->function->parameter_count; i++) {
        struct checked_argument *argument = &launch->arguments[i];
        struct weft_extent *extent = &launch->extents[i];
        struct freed freed;
        if (argument->buffer) {
            if ((i >= MOST_TAINTED_ARGUMENTS || untracked >> i & 1) &&
                taints_remain(argument->buffer))
                taints_give_up(argument->buffer);
        } else if (argument->pointer && quarantine_find(argument->pointer, &freed)) {
            argument->is_freed = true;
            argument->size = freed.size;
            extent->lead = (uint64_t)(argument->pointer - freed.storage.data);
            extent->readable = extent->writable = 0;
        }
    }
}
