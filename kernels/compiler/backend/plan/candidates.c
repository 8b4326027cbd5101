/* The cost model knows neither a kernel's data nor every CPU. So it names the other plans that may
 * be faster, the driver times them (driver/code/tuning.h), and a variant may ask for one. */
#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/plan.h"

#include <math.h>

/* How far out the model can be where time depends on data, since it knows neither how long loops
 * are nor how branches go; and elsewhere. */
static const double irregular_doubt = 2.5, regular_doubt = 1.25;
/* Scalar code seldom wins from further behind than this. */
static const double likely_error = 1.5;
/* Masks for more blocks than this take so long to compile that a kernel starts as scalar code. */
enum { MOST_EAGER_BLOCKS = 1000 };
enum { LARGEST_GPU_GROUP = 1024 };

/* Whether every plan gives the same bits, so that the driver may switch between them. */
static bool is_tunable(const struct kernel *kernel)
{
    if (!kernel_may_have_versions(kernel))
        return false;
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        if (ir_has_loose_math(region->scalar))
            return false;
    return true;
}

static bool must_be_vector(const struct kernel *kernel, const struct region *region)
{
    return region->is_in_lockstep || kernel->facts.uses_sub_groups ||
           kernel->request->variant.width;
}

enum scalar_reason weigh_against_scalar(const struct kernel *kernel, const struct region *region,
                                        struct option vector)
{
    if (!region->source)
        return region->scalar_reason;
    if (must_be_vector(kernel, region))
        return vector.tile.lanes > 1 ? NOT_SCALAR : SCALAR_FASTER;
    /* A program with groups larger than any GPU's has taken all that the device offers. Most of its
     * work-items tend to be idle, which costs scalar code as much as a whole tile. */
    bool is_mostly_idle = kernel->facts.barrier_count &&
                          kernel_group_items(kernel) > LARGEST_GPU_GROUP && vector.tile.lanes > 1;
    if (region->cycles <= vector.estimate.cycles && !is_mostly_idle)
        return SCALAR_FASTER;
    return region->source->blocks.count > MOST_EAGER_BLOCKS && is_tunable(kernel) ? SCALAR_POSTPONED
                                                                                  : NOT_SCALAR;
}

/* The choice that would change whether a region is vector code, or 0 if it is not worth a try. */
static unsigned other_kind(const struct kernel *kernel, const struct region *region,
                           struct option vector, bool is_slowest)
{
    if (!region->source || isinf(vector.score) || must_be_vector(kernel, region))
        return 0;
    if (region->scalar_reason)
        return is_slowest || vector.estimate.cycles < irregular_doubt * region->cycles
                   ? WEFT_CHOICE_VECTOR
                   : 0;
    return region->cycles < (vector.estimate.is_irregular ? irregular_doubt : regular_doubt) *
                                vector.estimate.cycles
               ? WEFT_CHOICE_SCALAR
               : 0;
}

static bool may_double(const struct kernel *kernel, const struct region *region, struct tile tile)
{
    return tile_is_allowed(kernel, region,
                           tile_resized(tile, 2 * tile.columns, tile.rows, tile.in_line)) ||
           (2 * tile.rows <= MOST_ROWS &&
            tile_is_allowed(kernel, region,
                            tile_resized(tile, tile.columns, 2 * tile.rows,
                                         tile.in_line < tile.rows ? tile.in_line : 1)));
}

static double cycles_of(const struct region *region, struct option vector)
{
    return region->scalar_reason ? region->cycles : vector.estimate.cycles;
}

void apply_choices(struct kernel *kernel, struct option *options)
{
    const unsigned widths = WEFT_CHOICE_WIDER | WEFT_CHOICE_NARROWER;
    unsigned choices = kernel_choices(kernel),
             candidates = (kernel_spreads_rounds(kernel) ? WEFT_CHOICE_SCALAR : 0) |
                          (kernel->facts.may_split_items ? WEFT_CHOICE_TRANSPOSED : 0);
    double most = 0;
    kernel->plan.long_shots = WEFT_CHOICE_SCALAR & ~candidates;
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        most = fmax(most, cycles_of(region, options[region_index]));
    FOR_EACH(struct region *, region, kernel->plan.regions) {
        struct option *option = &options[region_index];
        /* The model does not know how often each region runs, so several may be the slowest. */
        bool is_slow = cycles_of(region, *option) >= most / 4;
        unsigned kind = other_kind(kernel, region, *option, cycles_of(region, *option) == most);
        bool may_turn = option->may_turn;
        if (choices & kind)
            region->scalar_reason = region->scalar_reason ? NOT_SCALAR : SCALAR_FASTER;
        if (!region->scalar_reason && choices & widths)
            *option = best_tile(kernel, region,
                                choices & WEFT_CHOICE_WIDER ? 2 * tile_width(option->tile)
                                                            : tile_width(option->tile) / 2);
        if (!is_slow)
            continue;
        if (region->cycles < likely_error * option->estimate.cycles)
            kernel->plan.long_shots &= ~kind;
        candidates |= kind | (may_turn && region->source ? WEFT_CHOICE_TRANSPOSED : 0);
        if (region->scalar_reason)
            continue;
        candidates |= option->estimate.bails_out ? WEFT_CHOICE_CAUTIOUS : 0;
        if (!(choices & widths) && !kernel_spreads_rounds(kernel))
            candidates |=
                (may_double(kernel, region, option->tile) ? WEFT_CHOICE_WIDER : 0) |
                (tile_width(option->tile) > (region->is_in_lockstep ? WARP : option->tile.lanes)
                     ? WEFT_CHOICE_NARROWER
                     : 0);
    }
    kernel->plan.candidates = is_tunable(kernel) ? candidates & ~choices : 0;
}
