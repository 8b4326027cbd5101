/* Runs checked code, and answers its calls. */
#include "driver/commands/check.h"

#include "base/settings.h"
#include "driver/commands/check_arguments.h"
#include "driver/commands/check_cells.h"
#include "driver/commands/check_output.h"
#include "driver/commands/check_report.h"
#include "driver/memory/mapping.h"
#include "driver/memory/quarantine.h"
#include "driver/object/context.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* A loop that looks for something past the end of a buffer would never find it. */
enum { MOST_FAULTS = 1 << 22 };

_Static_assert((MOST_GROUP_ITEMS - 1) / WEFT_CELL_SHARED == 0, "a cell holds a local id");

/* One thread's part of a launch. */
struct checked_part {
    struct weft_check check;
    struct checked_launch *launch;
    const void *arguments;
    char *local_memory;
    const struct weft_place *last_place;
    const struct weft_object *last_object;
    uint64_t fault_count;
    bool has_lost_items; /* some of the running group have returned before a barrier */
    jmp_buf escape;
};

static bool is_confirmed(const struct checked_launch *launch, const struct weft_finding *finding)
{
    const struct weft_place *place = finding->place;
    uint64_t start = (uint64_t)finding->index;
    if (place->fault == WEFT_FAULT_FREED)
        return finding->object->kind == WEFT_OBJECT_ANY &&
               quarantine_find(finding->address, &(struct freed){0});
    return place->fault != WEFT_FAULT_MAPPED ||
           mapping_forbids(launch->arguments[finding->object->argument].buffer,
                           (struct weft_span){start, start + finding->bytes},
                           place->access != WEFT_ACCESS_READ);
}

static void report(struct weft_check *check, const struct weft_finding *finding)
{
    struct checked_part *part = (struct checked_part *)check;
    if (!is_confirmed(part->launch, finding))
        return;
    if (++part->fault_count == MOST_FAULTS)
        longjmp(part->escape, 1);
    if (finding->place == part->last_place && finding->object == part->last_object)
        return;
    part->last_place = finding->place;
    part->last_object = finding->object;
    check_report_finding(part->launch, finding, part->arguments);
}

static struct weft_clock *clock_of(const struct checked_part *part)
{
    return (struct weft_clock *)(part->local_memory + part->check.clock);
}

static void clear_cells(const struct checked_part *part)
{
    memset(part->local_memory + part->check.cells[0], 0,
           part->launch->local_bytes - part->check.cells[0]);
    clock_of(part)->epoch = WEFT_EPOCH_STEP;
}

/* What one group leaves in local memory is nothing that the next may count on. */
static void taint_local_memory(const struct checked_part *part)
{
    if (part->launch->code->shadows.has_local_taints)
        memset(part->local_memory + part->check.taints, WEFT_TAINT_OF_LOCAL,
               part->check.local_bytes);
}

/* Work-items that have returned are left behind, as they are without checks. Those that wait at
 * different barriers have kept different values, so neither can be resumed. */
static bool judge_arrivals(struct checked_part *part, const uint16_t *arrivals,
                           const struct weft_place *const *barriers, struct group group)
{
    unsigned barrier = 0;
    bool is_one_barrier = true;
    for (uint64_t i = 0; i < group_items(group); i++) {
        barrier = barrier ? barrier : arrivals[i];
        is_one_barrier &= !arrivals[i] || arrivals[i] == barrier;
    }
    if (!part->has_lost_items || !is_one_barrier)
        check_report_barrier(part->launch, barrier, arrivals, barriers, group);
    part->fault_count |= 1;
    part->has_lost_items = is_one_barrier;
    return is_one_barrier;
}

static int32_t synchronize(struct weft_check *check, uint64_t x, uint64_t y, uint64_t z,
                           const struct weft_place *const *barriers)
{
    struct checked_part *part = (struct checked_part *)check;
    struct weft_clock *clock = clock_of(part);
    *clock = (struct weft_clock){clock->epoch + WEFT_EPOCH_STEP, (clock->phase + 1) & INT32_MAX};
    if (!clock->epoch)
        clear_cells(part);
    const uint16_t *arrivals = (const uint16_t *)(part->local_memory + check->arrivals);
    struct group group = group_at(part->launch->range, (const uint64_t[]){x, y, z});
    bool agree = !memcmp(arrivals, arrivals + 1, (group_items(group) - 1) * sizeof *arrivals);
    bool goes_on = agree || judge_arrivals(part, arrivals, barriers, group);
    part->has_lost_items &= !agree;
    if (agree ? !arrivals[0] : !goes_on)
        taint_local_memory(part);
    return goes_on;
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
    uint32_t count = function->parameter_count;
    struct checked_launch *launch =
        calloc(1, sizeof *launch + (count + 1) * sizeof *launch->extents +
                      count * sizeof *launch->arguments);
    if (!launch)
        return NULL;
    report_launch(function);
    *launch = (struct checked_launch){
        .context = kernel->program->context,
        .function = function,
        .code = code,
        .range = range,
        .local_bytes = local_bytes,
        .layout = {launch->extents, launch->extents + count, local_bytes,
                   .freed = quarantine_filter(), .report = report, .synchronize = synchronize},
        .arguments = (struct checked_argument *)(launch->extents + count + 1),
    };
    check_capture_arguments(launch, kernel);
    const struct weft_shadows *shadows = &code->shadows;
    uint64_t cell_count = shadows->local_granule ? local_bytes / shadows->local_granule : 0;
    launch->layout.clock = reserve(&launch->local_bytes, sizeof(struct weft_clock));
    launch->layout.arrivals = reserve(&launch->local_bytes, WEFT_CELL_SHARED * sizeof(uint16_t));
    launch->layout.taints = reserve(&launch->local_bytes, shadows->has_local_taints * local_bytes);
    for (int kind = 0; kind < WEFT_ACCESS_COUNT; kind++)
        launch->layout.cells[kind] = reserve(&launch->local_bytes, cell_count * sizeof(uint32_t));
    return launch;
}

void check_destroy(struct checked_launch *launch)
{
    check_give_back_cells(launch);
    free(launch);
}

/* Returns false when out of memory. */
static bool join_run(struct checked_part *part)
{
    struct checked_launch *launch = part->launch;
    mutex_lock(&launch->lock);
    if (!launch->is_running) {
        check_update_arguments(launch);
        launch->is_running = check_take_cells(launch);
    }
    bool is_running = launch->is_running;
    part->check = launch->layout;
    mutex_unlock(&launch->lock);
    return is_running;
}

static void end_run(struct checked_launch *launch)
{
    mutex_lock(&launch->lock);
    check_give_back_cells(launch);
    launch->is_running = false;
    mutex_unlock(&launch->lock);
}

/* Returns false if the groups were abandoned. */
static bool run_part(struct checked_part *part, uint64_t first, uint64_t end,
                     struct weft_context *context)
{
    if (setjmp(part->escape))
        return false;
    return !part->launch->code->run(part->arguments, part->launch->range, first, end, context);
}

cl_int check_run(struct checked_launch *launch, const void *arguments, uint64_t first, uint64_t end,
                 struct weft_context context)
{
    struct checked_part part = {
        .launch = launch, .arguments = arguments, .local_memory = context.local_memory};
    if (!join_run(&part)) {
        context_report(launch->context, CL_OUT_OF_HOST_MEMORY,
                       "there is no memory to check kernel '%s' for races", launch->function->name);
        return CL_OUT_OF_HOST_MEMORY;
    }
    context.check = &part.check;
    clock_of(&part)->phase = 0;
    clear_cells(&part);
    taint_local_memory(&part);
    if (!run_part(&part, first, end, &context))
        return CL_OUT_OF_RESOURCES;
    if (part.fault_count)
        atomic_store(&launch->has_failed, true);
    const uint64_t *counts = launch->range->group_count;
    uint64_t total = counts[0] * counts[1] * counts[2];
    bool is_last =
        atomic_fetch_add(&launch->groups_done, end - first) % total + end - first >= total;
    if (!is_last)
        return CL_SUCCESS;
    end_run(launch);
    return atomic_exchange(&launch->has_failed, false) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}
