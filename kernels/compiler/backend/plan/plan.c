/* Chooses for each region the dimension that lanes run along, and the cheapest tile or scalar code.
 */
#include "kernels/compiler/backend/plan/plan.h"

#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/passes.h"

#include <math.h>

static bool may_run_along_second_dimension(const struct kernel *kernel)
{
    return !kernel->facts.is_ordered && !kernel->facts.round_lanes && !kernel_needs_lanes(kernel) &&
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

/* Private memory that lasts from one region to the next has one layout, along one dimension. */
static bool follows_layout(const struct kernel *kernel, const struct region *region)
{
    return kernel->plan.regions.count == 1 || region->yields ||
           LLVMGetFirstUse(LLVMGetParam(region->scalar, PARAMETER_ARENA));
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
        region->cycles = vector.estimate.cycles;
    }
    if (follows_layout(kernel, region) ||
        (!kernel->memory.private_bytes && !kernel->facts.yields)) {
        kernel->plan.lane_dimension = region->tile.dimension;
        raise_to(&kernel->plan.row_width, tile_extent(region->tile).columns);
        raise_to(&kernel->plan.row_count, tile_extent(region->tile).rows);
        raise_to(&kernel->plan.block_width, tile_width(region->tile));
    }
    kernel->facts.has_open_loops |=
        has_open_loops(region) || kernel->facts.barrier_count || kernel->facts.calls_driver;
}

/* A region's best options along the first two dimensions, and what each would score. */
struct axes {
    struct option options[2];
    double scores[2];
};

static struct axes weigh_axes(struct kernel *kernel, struct region *region, unsigned count)
{
    struct axes axes = {.scores = {0, INFINITY}};
    for (unsigned d = 0; d < count; d++) {
        region->tile.dimension = d;
        if (region->source)
            axes.options[d] = best_tile(kernel, region, kernel->request->variant.width);
        bool is_scalar = weigh_against_scalar(kernel, region, axes.options[d]);
        axes.scores[d] = is_scalar ? region->cycles : axes.options[d].score;
    }
    return axes;
}

static unsigned choose_dimension(const struct kernel *kernel, const double scores[2],
                                 bool *may_turn)
{
    /* Ranges are more often long in the first dimension. Past the doubt, the worse one is not
     * tried. */
    const double handicap = 1.25, doubt = 2.5;
    double first = scores[0], second = handicap * scores[1];
    *may_turn = second < doubt * first && first < doubt * second;
    return (second < first) != (*may_turn && (kernel_choices(kernel) & WEFT_CHOICE_TRANSPOSED));
}

bool plan_regions(struct kernel *kernel)
{
    struct plan *plan = &kernel->plan;
    struct axes *axes = ARENA_NEW(&kernel->arena, struct axes, plan->regions.count);
    struct option *options = ARENA_NEW(&kernel->arena, struct option, plan->regions.count);
    unsigned dimensions = 1 + may_run_along_second_dimension(kernel);
    double together[2] = {0};
    FOR_EACH(struct region *, region, plan->regions) {
        axes[region_index] = weigh_axes(kernel, region, dimensions);
        for (unsigned d = 0; d < 2 && follows_layout(kernel, region); d++)
            together[d] += axes[region_index].scores[d];
    }
    FOR_EACH(struct region *, region, plan->regions) {
        const struct axes *own = &axes[region_index];
        bool may_turn;
        region->tile.dimension = choose_dimension(
            kernel, follows_layout(kernel, region) ? together : own->scores, &may_turn);
        options[region_index] = own->options[region->tile.dimension];
        options[region_index].may_turn = may_turn;
        region->scalar_reason = weigh_against_scalar(kernel, region, options[region_index]);
    }
    apply_choices(kernel, options);
    plan->row_width = plan->row_count = plan->block_width = 1;
    FOR_EACH(struct region *, region, plan->regions)
        adopt(kernel, region, options[region_index]);
    return true;
}
