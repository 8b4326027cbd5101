/* Chooses the dimension that lanes run along and, for each region, the cheapest tile or scalar
 * code. */
#include "kernels/compiler/backend/plan/plan.h"

#include "kernels/compiler/backend/analysis/flow.h"

static struct choice choose(struct kernel *kernel, const struct region *region)
{
    if (!region->source)
        return (struct choice){region->tile, region->cycles, .score = region->cycles};
    struct choice vector = best_tile(kernel, region);
    bool is_forced = kernel->uses_sub_groups || kernel->request->variant.width;
    return is_forced ? vector : weigh_against_scalar(kernel, region, vector);
}

static bool may_run_along_second_dimension(const struct kernel *kernel)
{
    return !kernel->is_ordered && !kernel->uses_sub_groups && kernel_walk_size(kernel, 1) != 1 &&
           uses_dimension(kernel, 1);
}

static bool has_open_loops(const struct region *region)
{
    if (!region->source)
        return !region->is_uniform;
    FOR_EACH(const struct level *, level, region->source->levels)
        if (level->node && !level->trips)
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
    region->is_postponed = choice.postponed_width;
    region->scalar_cycles = region->cycles;
    region->cycles = choice.cycles;
    raise_to(&kernel->row_width, tile_extent(choice.tile).columns);
    raise_to(&kernel->row_count, tile_extent(choice.tile).rows);
    raise_to(&kernel->block_width, tile_width(choice.tile));
    kernel->has_open_loops |= has_open_loops(region) || kernel->barrier_count;
    if (kernel->uses_sub_groups && region->source && choice.tile.lanes == 1)
        kernel_fail(kernel, "the kernel has too much private memory to use sub-groups");
}

void plan_regions(struct kernel *kernel)
{
    /* Ranges are more often long in the first dimension. */
    const double handicaps[] = {1, 1.25};
    unsigned count = kernel->regions.count, dimensions = 1 + may_run_along_second_dimension(kernel);
    struct choice *choices[2];
    double scores[2] = {0, 0};
    kernel->is_tunable = is_tunable(kernel);
    for (unsigned d = 0; d < dimensions; d++) {
        kernel->lane_dimension = d;
        choices[d] = ARENA_NEW(&kernel->arena, struct choice, count);
        for (unsigned i = 0; i < count; i++) {
            choices[d][i] = choose(kernel, kernel->regions.items[i]);
            scores[d] += handicaps[d] * choices[d][i].score;
        }
    }
    kernel->lane_dimension = dimensions == 2 && scores[1] < scores[0];
    FOR_EACH(struct region *, region, kernel->regions)
        adopt(kernel, region, choices[kernel->lane_dimension][region_index]);
    suggest_challenger(kernel, choices[kernel->lane_dimension]);
}
