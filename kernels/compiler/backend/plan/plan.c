/* Chooses the dimension that lanes run along and, for each region, the cheapest tile or scalar
 * code. */
#include "kernels/compiler/backend/plan/plan.h"

#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/passes.h"

#include <math.h>

static bool may_run_along_second_dimension(const struct kernel *kernel)
{
    return !kernel->facts.is_ordered && !kernel_needs_lanes(kernel) &&
           kernel_item_count(kernel, 1) != 1 && !kernel_has_flag(kernel, WEFT_VARIANT_FEW_ROWS) &&
           uses_dimension(kernel, 1);
}

static bool has_open_loops(const struct region *region)
{
    if (!region->source)
        return region->scalar_reason != SCALAR_UNIFORM;
    FOR_EACH(const struct loop *, loop, region->source->loops)
        if (loop->node && !loop->trips)
            return true;
    return false;
}

static void raise_to(unsigned *most, unsigned value)
{
    *most = value > *most ? value : *most;
}

static void adopt(struct kernel *kernel, struct region *region, struct option vector)
{
    region->scalar_cycles = region->cycles;
    if (!region->scalar_reason) {
        region->tile = vector.tile;
        region->cycles = vector.cycles;
    }
    raise_to(&kernel->plan.row_width, tile_extent(region->tile).columns);
    raise_to(&kernel->plan.row_count, tile_extent(region->tile).rows);
    raise_to(&kernel->plan.block_width, tile_width(region->tile));
    kernel->facts.has_open_loops |=
        has_open_loops(region) || kernel->facts.barrier_count || kernel->facts.calls_driver;
}

/* Fills in an option for each region, and returns the whole kernel's score. */
static double plan_along(struct kernel *kernel, unsigned dimension, struct option *options)
{
    double score = 0;
    kernel->plan.lane_dimension = dimension;
    FOR_EACH(const struct region *, region, kernel->plan.regions) {
        struct option *option = &options[region_index];
        if (region->source)
            *option = best_tile(kernel, region, kernel->request->variant.width);
        score += weigh_against_scalar(kernel, region, *option) ? region->cycles : option->score;
    }
    return score;
}

bool plan_regions(struct kernel *kernel)
{
    /* Ranges are more often long in the first dimension. Past the doubt, the worse one is not
     * tried. */
    const double handicap = 1.25, doubt = 2.5;
    unsigned count = kernel->plan.regions.count;
    struct option *options = ARENA_NEW(&kernel->arena, struct option, 2 * count);
    double first = plan_along(kernel, 0, options);
    double second = may_run_along_second_dimension(kernel)
                        ? handicap * plan_along(kernel, 1, options + count)
                        : INFINITY;
    bool may_turn = second < doubt * first && first < doubt * second;
    kernel->plan.lane_dimension =
        (second < first) != (may_turn && (kernel_choices(kernel) & WEFT_CHOICE_TRANSPOSED));
    options += (size_t)kernel->plan.lane_dimension * count;
    FOR_EACH(struct region *, region, kernel->plan.regions)
        region->scalar_reason = weigh_against_scalar(kernel, region, options[region_index]);
    apply_choices(kernel, options, may_turn);
    FOR_EACH(struct region *, region, kernel->plan.regions)
        adopt(kernel, region, options[region_index]);
    return true;
}
