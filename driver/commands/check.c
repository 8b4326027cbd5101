/* Runs checked code, and answers its calls. */
#include "driver/commands/check.h"

#include "base/settings.h"
#include "driver/commands/check_report.h"
#include "driver/memory/memory.h"
#include "weft/variant.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* A loop that looks for something past the end of a buffer would never find it. */
enum { MOST_FAULTS = 1 << 22 };
enum { SMALLEST_PAGE_BYTES = 4096 };

_Static_assert((MOST_GROUP_ITEMS - 1) / WEFT_CELL_SHARED == 0, "a cell holds a local id");

/* One thread's part of a launch. */
struct checked_part {
    struct weft_check check;
    struct checked_launch *launch;
    char *local_memory;
    const struct weft_place *last_place;
    const struct weft_object *last_object;
    uint64_t fault_count;
    bool has_lost_items; /* some of the running group have returned before a barrier */
    jmp_buf escape;
};

static struct weft_extent extent_of(cl_kernel kernel, uint32_t index)
{
    const struct argument *argument = &kernel->arguments[index];
    const struct parameter *parameter = &kernel->function->parameters[index];
    if (parameter->kind != WEFT_ARGUMENT_POINTER)
        return (struct weft_extent){0, argument->local_bytes, argument->local_bytes};
    uintptr_t pointer;
    memcpy(&pointer, kernel->block + parameter->offset, sizeof pointer);
    uint64_t bytes = argument->end == UINTPTR_MAX ? INT64_MAX : argument->end - argument->start;
    bool is_read_only = argument->memory && argument->memory->flags & CL_MEM_READ_ONLY;
    return (struct weft_extent){pointer - argument->start, bytes, is_read_only ? 0 : bytes};
}

static bool is_odd_pointer(cl_kernel kernel, uint32_t index)
{
    if (kernel->function->parameters[index].kind != WEFT_ARGUMENT_POINTER)
        return false;
    struct weft_extent extent = extent_of(kernel, index);
    uint64_t left_in_page =
        SMALLEST_PAGE_BYTES - kernel->arguments[index].start % SMALLEST_PAGE_BYTES;
    return extent.lead || !extent.readable ||
           (extent.readable < WEFT_WIDEST_ACCESS && left_in_page < WEFT_WIDEST_ACCESS);
}

uint32_t check_variant_flags(cl_kernel kernel, uint32_t flags)
{
    for (uint32_t i = 0; i < kernel->function->parameter_count; i++)
        if (is_odd_pointer(kernel, i))
            flags |= WEFT_VARIANT_ODD_POINTERS;
    return flags | WEFT_VARIANT_CHECKED | WEFT_VARIANT_LINES;
}

/* Groups at the far edges of the range may be smaller. */
static struct group group_at(const struct weft_range *range, const uint64_t id[3])
{
    struct group group;
    for (int i = 0; i < 3; i++) {
        uint64_t before = id[i] * range->local_size[i], left = range->global_size[i] - before;
        group.first[i] = range->offset[i] + before;
        group.size[i] = left < range->local_size[i] ? left : range->local_size[i];
    }
    return group;
}

static void report(struct weft_check *check, const struct weft_finding *finding)
{
    struct checked_part *part = (struct checked_part *)check;
    const struct weft_range *range = part->launch->range;
    if (++part->fault_count == MOST_FAULTS)
        longjmp(part->escape, 1);
    if (finding->place == part->last_place && finding->object == part->last_object)
        return;
    part->last_place = finding->place;
    part->last_object = finding->object;
    uint64_t id[3];
    for (int i = 0; i < 3; i++)
        id[i] = (finding->global_id[i] - range->offset[i]) / range->local_size[i];
    check_report_access(part->launch, finding, group_at(range, id));
}

static void clear_cells(const struct checked_part *part)
{
    memset(part->local_memory + part->check.cells[0], 0,
           part->launch->local_bytes - part->check.cells[0]);
    *(uint32_t *)(part->local_memory + part->check.epoch) = WEFT_EPOCH_STEP;
}

/* Work-items that have returned are left behind, as they are without checks. Those that wait at
 * different barriers have kept different values, so neither can be resumed. */
static bool judge_arrivals(struct checked_part *part, const struct weft_place *const *arrivals,
                           struct group group)
{
    const struct weft_place *barrier = NULL;
    bool is_one_barrier = true;
    for (uint64_t i = 0; i < group_items(group); i++) {
        barrier = barrier ? barrier : arrivals[i];
        is_one_barrier &= !arrivals[i] || arrivals[i] == barrier;
    }
    if (!part->has_lost_items || !is_one_barrier)
        check_report_barrier(part->launch, barrier, arrivals, group);
    part->fault_count |= 1;
    part->has_lost_items = is_one_barrier;
    return is_one_barrier;
}

static int32_t synchronize(struct weft_check *check, uint64_t x, uint64_t y, uint64_t z)
{
    struct checked_part *part = (struct checked_part *)check;
    uint32_t *epoch = (uint32_t *)(part->local_memory + check->epoch);
    *epoch += WEFT_EPOCH_STEP;
    if (!*epoch)
        clear_cells(part);
    const struct weft_place *const *arrivals =
        (const struct weft_place *const *)(part->local_memory + check->arrivals);
    struct group group = group_at(part->launch->range, (const uint64_t[]){x, y, z});
    if (memcmp((const void *)arrivals, (const void *)(arrivals + 1),
               (group_items(group) - 1) * sizeof *arrivals) != 0)
        return judge_arrivals(part, arrivals, group);
    part->has_lost_items = false;
    return true;
}

static uint64_t reserve(size_t *used, uint64_t bytes)
{
    uint64_t start = (*used + WEFT_ALIGNMENT - 1) & -(uint64_t)WEFT_ALIGNMENT;
    *used = start + bytes;
    return start;
}

struct checked_launch *check_create(cl_kernel kernel, struct function *function,
                                    const struct weft_code *code, const struct weft_range *range,
                                    size_t local_bytes)
{
    struct checked_launch *launch =
        malloc(sizeof *launch + function->parameter_count * sizeof *launch->extents);
    if (!launch)
        return NULL;
    check_report_launch(function);
    *launch = (struct checked_launch){
        .context = kernel->program->context,
        .function = function,
        .code = code,
        .range = range,
        .layout = {launch->extents, local_bytes, .report = report, .synchronize = synchronize},
        .local_bytes = local_bytes,
    };
    for (uint32_t i = 0; i < function->parameter_count; i++)
        launch->extents[i] = extent_of(kernel, i);
    uint64_t cell_count = code->shadow_granule ? local_bytes / code->shadow_granule : 0;
    launch->layout.epoch = reserve(&launch->local_bytes, sizeof(uint32_t));
    launch->layout.arrivals = reserve(&launch->local_bytes, WEFT_CELL_SHARED * sizeof(void *));
    for (int kind = 0; kind < WEFT_ACCESS_COUNT; kind++)
        launch->layout.cells[kind] = reserve(&launch->local_bytes, cell_count * sizeof(uint32_t));
    return launch;
}

/* Returns false if the groups were abandoned. */
static bool run_part(struct checked_part *part, const void *arguments, uint64_t first, uint64_t end,
                     struct weft_context *context)
{
    if (setjmp(part->escape))
        return false;
    return !part->launch->code->run(arguments, part->launch->range, first, end, context);
}

cl_int check_run(struct checked_launch *launch, const void *arguments, uint64_t first, uint64_t end,
                 struct weft_context context)
{
    struct checked_part part = {
        .check = launch->layout, .launch = launch, .local_memory = context.local_memory};
    context.check = &part.check;
    clear_cells(&part);
    if (!run_part(&part, arguments, first, end, &context))
        return CL_OUT_OF_RESOURCES;
    if (part.fault_count)
        atomic_store(&launch->has_failed, true);
    const uint64_t *counts = launch->range->group_count;
    uint64_t total = counts[0] * counts[1] * counts[2];
    bool is_last =
        atomic_fetch_add(&launch->groups_done, end - first) % total + end - first >= total;
    return is_last && atomic_exchange(&launch->has_failed, false) ? CL_OUT_OF_RESOURCES
                                                                  : CL_SUCCESS;
}
