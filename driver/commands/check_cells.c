/* Each run has stamps that no earlier one had, so cells need no clearing, and the next run takes
 * them over as they are. */
#include "driver/commands/check_cells.h"

#include "base/os/pages.h"

#include <stdlib.h>

/* Lower numbers are phases, or cells that were never used. */
#define FIRST_STAMP (UINT64_C(1) << 31)
#define END_OF_STAMPS (UINT64_C(1) << 32)

struct cells {
    unsigned char *start;
    size_t bytes;
    uint64_t next_stamp;
};

static _Atomic(struct cells *) spare;

static void cells_destroy(struct cells *cells)
{
    if (cells && cells->start)
        pages_unmap(cells->start, cells->bytes);
    free(cells);
}

/* NULL when out of memory. */
static struct cells *find_cells(size_t bytes, uint64_t stamps)
{
    struct cells *cells = atomic_exchange(&spare, NULL);
    if (cells && cells->bytes >= bytes && cells->next_stamp + stamps <= END_OF_STAMPS)
        return cells;
    cells_destroy(cells);
    cells = malloc(sizeof *cells);
    if (!cells)
        return NULL;
    bytes = (bytes / PAGES_UNIT + 1) * PAGES_UNIT;
    *cells = (struct cells){pages_map(bytes, true), bytes, FIRST_STAMP};
    if (cells->start)
        return cells;
    free(cells);
    return NULL;
}

static bool is_raced(const struct checked_launch *launch, uint32_t index)
{
    return launch->arguments[index].pointer &&
           launch->code->shadows.raced_arguments >> index % 64 & 1;
}

/* In granules, counted from address 0. */
static struct weft_span granules_of(const struct checked_launch *launch, uint32_t index)
{
    uint64_t granule = launch->code->shadows.global_granule;
    uint64_t start = (uintptr_t)launch->arguments[index].pointer - launch->extents[index].lead;
    return (struct weft_span){start / granule,
                              (start + launch->arguments[index].size) / granule + 1};
}

/* Arguments that overlap share their cells. Returns the first of those that do so with this one. */
static uint32_t find_run(const struct checked_launch *launch, uint32_t index, struct weft_span *run)
{
    uint32_t first = index;
    *run = granules_of(launch, index);
    for (uint64_t length = 0; length < run->end - run->start;) {
        length = run->end - run->start;
        for (uint32_t i = 0; i < launch->function->parameter_count; i++) {
            struct weft_span other = granules_of(launch, i);
            if (!is_raced(launch, i) || other.start >= run->end || run->start >= other.end)
                continue;
            first = i < first ? i : first;
            run->start = other.start < run->start ? other.start : run->start;
            run->end = other.end > run->end ? other.end : run->end;
        }
    }
    return first;
}

/* Returns how many cells an array has. Points the extents into `array` unless that is NULL. */
static uint64_t lay_out(struct checked_launch *launch, uint32_t *array)
{
    const uint64_t line = WEFT_ALIGNMENT / sizeof *array;
    const struct weft_shadows *shadows = &launch->code->shadows;
    uint32_t argument_count = launch->function->parameter_count;
    uint64_t count = shadows->raced_variable_bytes / shadows->global_granule + 1;
    launch->extents[argument_count].cells = array;
    for (uint32_t i = 0; i < argument_count; i++) {
        if (!is_raced(launch, i))
            continue;
        struct weft_span run;
        uint32_t first = find_run(launch, i, &run);
        uint64_t start = granules_of(launch, i).start;
        count += -count % line;
        if (array && first == i)
            launch->extents[i].cells = array + count + (start - run.start);
        else if (array)
            launch->extents[i].cells =
                launch->extents[first].cells + (int64_t)(start - granules_of(launch, first).start);
        count += first == i ? run.end - run.start : 0;
    }
    return count + -count % line;
}

bool check_take_cells(struct checked_launch *launch)
{
    const struct weft_range *range = launch->range;
    if (!launch->code->shadows.global_arrays)
        return true;
    /* A range with more work-items than stamps is not checked, and spoils the cells. */
    uint64_t stamps = WEFT_STAMP_STEP;
    bool is_too_large = false;
    for (int i = 0; i < 3; i++)
        is_too_large |=
            __builtin_mul_overflow(stamps, range->group_count[i] * range->local_size[i], &stamps);
    is_too_large |= stamps > END_OF_STAMPS - FIRST_STAMP;
    stamps = is_too_large ? 0 : stamps;

    launch->layout.array_pitch = lay_out(launch, NULL) * sizeof(uint32_t);
    struct cells *cells =
        find_cells(launch->layout.array_pitch * launch->code->shadows.global_arrays, stamps);
    if (!cells)
        return false;
    lay_out(launch, (uint32_t *)cells->start);
    launch->cells = cells;
    launch->layout.first_stamp = (uint32_t)cells->next_stamp;
    launch->layout.stamp_span = (uint32_t)stamps;
    cells->next_stamp = is_too_large ? END_OF_STAMPS : cells->next_stamp + stamps;
    return true;
}

void check_give_back_cells(struct checked_launch *launch)
{
    if (launch->cells)
        cells_destroy(atomic_exchange(&spare, launch->cells));
    launch->cells = NULL;
}
