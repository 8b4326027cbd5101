/* Chooses the dimension that lanes run along and, for each region, the cheapest tile or scalar
 * code. */
#include "kernels/compiler/backend/plan/plan.h"

#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/passes.h"

static struct choice choose(struct kernel *kernel, const struct region *region)
{
    if (!region->source)
        return (struct choice){region->tile, region->cycles, .score = region->cycles};
    struct choice vector = best_tile(kernel, region);
    bool is_forced = kernel->facts.uses_sub_groups || kernel->request->variant.width;
    return is_forced ? vector : weigh_against_scalar(kernel, region, vector);
}

static bool may_run_along_second_dimension(const struct kernel *kernel)
{
    return !kernel->facts.is_ordered && !kernel->facts.uses_sub_groups &&
           kernel_item_count(kernel, 1) != 1 && uses_dimension(kernel, 1);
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

static void adopt(struct kernel *kernel, struct region *region, struct choice choice)
{
    region->tile = choice.tile;
    region->rival = choice.rival;
    if (region->source && choice.tile.lanes == 1)
        region->scalar_reason = choice.postponed_width ? SCALAR_POSTPONED : SCALAR_FASTER;
    region->scalar_cycles = region->cycles;
    region->cycles = choice.cycles;
    raise_to(&kernel->plan.row_width, tile_extent(choice.tile).columns);
    raise_to(&kernel->plan.row_count, tile_extent(choice.tile).rows);
    raise_to(&kernel->plan.block_width, tile_width(choice.tile));
    kernel->facts.has_open_loops |=
        has_open_loops(region) || kernel->facts.barrier_count || kernel->facts.calls_driver;
}

bool plan_regions(struct kernel *kernel)
{
    /* Ranges are more often long in the first dimension. */
    const double handicaps[] = {1, 1.25};
    unsigned count = kernel->plan.regions.count,
             dimensions = 1 + may_run_along_second_dimension(kernel);
    struct choice *choices[2];
    double scores[2] = {0, 0};
    kernel->plan.is_tunable = is_tunable(kernel);
    for (unsigned d = 0; d < dimensions; d++) {
        kernel->plan.lane_dimension = d;
        choices[d] = ARENA_NEW(&kernel->arena, struct choice, count);
        for (unsigned i = 0; i < count; i++) {
            choices[d][i] = choose(kernel, kernel->plan.regions.items[i]);
            scores[d] += handicaps[d] * choices[d][i].score;
        }
    }
    kernel->plan.lane_dimension = dimensions == 2 && scores[1] < scores[0];
    FOR_EACH(struct region *, region, kernel->plan.regions)
        adopt(kernel, region, choices[kernel->plan.lane_dimension][region_index]);
    suggest_challenger(kernel, choices[kernel->plan.lane_dimension]);
    return true;
}
