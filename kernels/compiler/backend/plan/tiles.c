/* Finds the vector tile that the cost model likes best for a region. */
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/plan/cost.h"
#include "kernels/compiler/backend/plan/passes.h"
#include "kernels/compiler/backend/plan/plan.h"

#include <math.h>

/* A kernel of this many instructions must be twice as fast as a tiny one to be chosen: users wait
 * for the compiler too. */
static const double doubling_instructions = 7000;
/* What each further part must gain. Memory, which the model leaves out, often hides less. */
static const double least_gain = 0.02;
/* Private memory beyond this, for one tile, falls out of the caches. */
static const double cached_private_bytes = 256 << 10;
enum { MOST_BLOCK_BYTES = 64 << 20 };

/* As many lanes as a register holds of the elements that most of the arithmetic has. */
static unsigned natural_lanes(struct kernel *kernel, const struct region *region)
{
    const struct flow *flow = region->source;
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow, region->tile.dimension);
    double small = 0, medium = 0, large = 0;
    FOR_EACH(const struct loop *, loop, flow->loops)
        FOR_OWN_INSTRUCTIONS(instruction, loop) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            if (!shape_of(shapes, instruction).is_varying || type == kernel->ir.i1 ||
                !(ir_is_float(type) || ir_is_kind(type, LLVMIntegerTypeKind)))
                continue;
            unsigned bits = ir_bits(&kernel->ir, type);
            *(bits > 32                         ? &large
              : bits == 32 || ir_is_float(type) ? &medium
                                                : &small) += loop->weight;
        }
    unsigned lanes = kernel->target->vector_bits / (large > medium + small   ? 64
                                                    : small > medium + large ? 16
                                                                             : 32);
    return lanes < 4 ? 4 : lanes;
}

/* Checks take every id, but only to report it. */
static bool is_used(LLVMValueRef id)
{
    FOR_USERS(user, id)
        if (!intrinsic_is(user, INTRINSIC_CHECK) && (ir_opcode(user) != LLVMZExt || is_used(user)))
            return true;
    return false;
}

bool uses_dimension(const struct kernel *kernel, unsigned dimension)
{
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        if (is_used(LLVMGetParam(region->scalar, PARAMETER_LOCAL_ID + dimension)) ||
            is_used(LLVMGetParam(region->scalar, PARAMETER_GLOBAL_ID + dimension)))
            return true;
    return false;
}

/* Consecutive work-items, from a multiple of the warp. A smaller group is the least tile that holds
 * it. */
static bool holds_whole_warps(const struct kernel *kernel, struct tile tile)
{
    unsigned along = kernel_item_count(kernel, 0), across = kernel_item_count(kernel, 1);
    unsigned width = tile_width(tile);
    struct tile extent = tile_extent(tile);
    if (extent.rows > 1)
        return extent.columns == along && across % extent.rows == 0 && width >= WARP;
    if (along && along < WARP && (across > 1 || kernel_item_count(kernel, 2) > 1))
        return false;
    return (width >= WARP || (along && width >= along)) &&
           (width <= (along && along < WARP ? 2 * along - 1 : WARP) || width <= along ||
            tile_parts(tile) == 1);
}

bool tile_is_allowed(const struct kernel *kernel, const struct region *region, struct tile tile)
{
    if (region->is_in_lockstep)
        return tile_width(tile) <= 2 * WARP && holds_whole_warps(kernel, tile);
    unsigned along = kernel_item_count(kernel, tile.dimension);
    unsigned across = kernel_item_count(kernel, 1 - tile.dimension);
    if (tile_width(tile) > MOST_WIDTH ||
        tile_parts(tile) > (tile_width(tile) == MOST_WIDTH ? MOST_PARTS / 2 : MOST_PARTS) ||
        (kernel->memory.private_bytes * tile_width(tile) > MOST_BLOCK_BYTES &&
         (tile_parts(tile) > 1 || !kernel->facts.uses_sub_groups)) ||
        (along && tile_parts(tile) > 1 && tile_extent(tile).columns > along))
        return false;
    if (kernel->facts.yields && kernel->facts.uses_sub_groups && tile_parts(tile) > 1)
        return false;
    struct tile extent = tile_extent(tile);
    if (extent.rows == 1)
        return true;
    if (across ? across % extent.rows
               : !uses_dimension(kernel, 1) || kernel_has_flag(kernel, WEFT_VARIANT_FEW_ROWS))
        return false;
    /* Private memory and collectives then need the tile to be consecutive work-items. */
    return along == extent.columns || (!kernel->facts.barrier_count && !kernel->facts.is_ordered);
}

/* The driver gives such a kernel groups of whole rows of the range. */
static bool ignores_groups(const struct kernel *kernel)
{
    const struct region *region = kernel->plan.regions.items[0];
    for (unsigned parameter = PARAMETER_GROUP_ID; parameter < PARAMETER_GLOBAL_ID; parameter++)
        if (LLVMGetFirstUse(LLVMGetParam(region->scalar, parameter)))
            return false;
    return !kernel->facts.barrier_count;
}

/* The fraction of a row that whole tiles cover. The rest goes one register at a time, as do the
 * tiles at the range's edges, where guards tend to fail. */
static double coverage(const struct kernel *kernel, struct tile tile, bool bails_out)
{
    const double guessed_row = 1024;
    unsigned size = kernel_item_count(kernel, tile.dimension);
    unsigned columns = tile_extent(tile).columns;
    if (!size)
        return 1 - (bails_out ? 1.5 : 0.5) * columns / guessed_row;
    unsigned tiles = size / columns;
    return fmax(0, tiles - (bails_out && ignores_groups(kernel) ? 1.0 : 0)) * columns / size;
}

/* A region's part of `doubling_instructions`. A few regions each get all of it, since one of them
 * does most of the work. */
static double size_allowance(const struct kernel *kernel)
{
    enum { FEW_REGIONS = 4 };
    return doubling_instructions * fmin(1, (double)FEW_REGIONS / kernel->plan.regions.count);
}

static void consider(struct kernel *kernel, const struct region *region, struct tile tile,
                     struct estimate masked, unsigned forced, struct option *best)
{
    if (!tile_is_allowed(kernel, region, tile))
        return;
    struct estimate total = masked;
    if (tile_parts(tile) > 1 && region->is_in_lockstep) {
        total = estimate_tile(kernel, region->source, tile, false);
    } else if (tile_parts(tile) > 1) {
        struct estimate fast =
            estimate_tile(kernel, region->source, tile, kernel_speculates(kernel, region, tile));
        total.cycles += coverage(kernel, tile, fast.bails_out) * (fast.cycles - masked.cycles);
        total.instructions += fast.instructions;
        total.bails_out = fast.bails_out;
        total.is_latency_bound = fast.is_latency_bound;
    }
    double score =
        total.cycles *
        (1 + total.instructions / size_allowance(kernel) + least_gain * tile_parts(tile)) *
        (1 + (double)kernel->memory.private_bytes * tile_width(tile) / cached_private_bytes);
    /* A forced width is taken where it is allowed, and otherwise the widest below it. */
    int excess = forced ? (int)tile_width(tile) - (int)tile_width(best->tile) : 0;
    if (excess > 0 || (excess == 0 && score < best->score))
        *best = (struct option){tile, total, .score = score};
}

/* `one` is a single part. */
static void consider_lanes(struct kernel *kernel, const struct region *region, struct tile one,
                           unsigned forced, struct option *best)
{
    unsigned lanes = one.lanes;
    unsigned size = kernel_item_count(kernel, one.dimension);
    struct estimate masked = estimate_tile(kernel, region->source, one, false);
    if (size)
        masked.cycles *= (double)round_up(size, lanes) / size;
    unsigned least = region->is_in_lockstep && lanes < WARP ? WARP : lanes;
    /* Branches skip more of single warps, which the model does not see. */
    unsigned widest =
        forced || region->is_in_lockstep ? (forced > least ? forced : least) : MOST_WIDTH;
    for (unsigned columns = lanes; columns <= widest; columns *= 2)
        for (unsigned rows = 1; rows <= MOST_ROWS && columns * rows <= widest; rows *= 2) {
            /* Past this, the score could not improve enough to pay for the estimate. */
            if (!forced && rows * columns > least &&
                masked.instructions * rows * columns / lanes > size_allowance(kernel))
                break;
            /* The widest tiles are only for chains that the next widest cannot hide. */
            if (!forced && rows * columns == MOST_WIDTH &&
                (!best->estimate.is_latency_bound || 2 * tile_width(best->tile) < MOST_WIDTH))
                break;
            /* Besides a line and a stack: rows that are shorter than the group's, and fill it. */
            for (unsigned in_line = rows; in_line; in_line /= 2)
                if (in_line == rows || in_line == 1 ||
                    (in_line * columns == size && kernel->facts.barrier_count))
                    consider(kernel, region, tile_resized(one, columns, rows, in_line), masked,
                             forced, best);
        }
}

struct option best_tile(struct kernel *kernel, const struct region *region, unsigned width)
{
    struct option best = {region->tile, {.cycles = region->cycles}, .score = INFINITY};
    unsigned natural = natural_lanes(kernel, region), lanes = natural;
    unsigned size = kernel_item_count(kernel, region->tile.dimension);
    while (lanes > 4 && ((width && width < lanes) || (size && 2 * size <= lanes)))
        lanes /= 2;
    if (kernel->facts.uses_sub_groups)
        lanes = kernel->request->variant.sub_group_size;
    struct tile one = {
        lanes, lanes, 1, 1, region->tile.dimension, kernel->plan.joins_parts ? natural : 0};
    consider_lanes(kernel, region, one, width, &best);
    return best;
}

bool let_parts_join(struct kernel *kernel)
{
    return kernel->plan.joins_parts = true;
}
