/* Chooses the dimension that lanes run along and, for each region, the cheapest tile or scalar
 * code. */
#include "cost.h"
#include "shapes.h"

#include <math.h>

/* A kernel of this many instructions must be twice as fast as a tiny one to be chosen: users wait
 * for the compiler too. */
static const double doubling_instructions = 7000;
/* What each further part must gain. Memory, which the model leaves out, often hides less. */
static const double least_gain = 0.02;
/* Private memory beyond this, for one tile, falls out of the caches. */
static const double cached_private_bytes = 256 << 10;
/* How far out the model can be, mostly because it knows neither how long loops are nor how branches
 * go. */
static const double doubt = 2.5;
/* Masks for more blocks than this take so long to compile that a kernel starts as scalar code. */
enum { MOST_EAGER_BLOCKS = 1000 };
enum { MOST_BLOCK_BYTES = 64 << 20 };

struct choice {
    struct tile tile;
    double cycles, instructions, score;
    bool is_irregular;
    enum rival rival;
    unsigned postponed_width; /* of vector code that is left to the challenger, or 0 */
};

/* As many lanes as a register holds of the elements that most of the arithmetic has. */
static unsigned natural_lanes(struct kernel *kernel, struct flow *flow)
{
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow);
    double small = 0, medium = 0, large = 0;
    FOR_EACH(const struct level *, level, flow->levels)
        FOR_OWN_INSTRUCTIONS(instruction, level) {
            LLVMTypeRef type = LLVMTypeOf(instruction);
            if (!shape_of(shapes, instruction).is_varying || type == kernel->ir.i1 ||
                !(ir_is_float(type) || ir_is_kind(type, LLVMIntegerTypeKind)))
                continue;
            unsigned bits = ir_bits(&kernel->ir, type);
            *(bits > 32                         ? &large
              : bits == 32 || ir_is_float(type) ? &medium
                                                : &small) += level->weight;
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
        if (!ir_calls(user, CHECK_FUNCTION) && (ir_opcode(user) != LLVMZExt || is_used(user)))
            return true;
    return false;
}

static bool uses_dimension(const struct kernel *kernel, unsigned dimension)
{
    FOR_EACH(const struct region *, region, kernel->regions)
        if (is_used(LLVMGetParam(region->scalar, PARAMETER_LOCAL_ID + dimension)) ||
            is_used(LLVMGetParam(region->scalar, PARAMETER_GLOBAL_ID + dimension)))
            return true;
    return false;
}

static bool is_allowed(const struct kernel *kernel, struct tile tile)
{
    unsigned along = kernel_walk_size(kernel, kernel->lane_dimension);
    unsigned across = kernel_walk_size(kernel, 1 - kernel->lane_dimension);
    if (tile_width(tile) > MOST_WIDTH || tile_parts(tile) > MOST_PARTS ||
        kernel->private_bytes * tile_width(tile) > MOST_BLOCK_BYTES ||
        (along && tile_parts(tile) > 1 && tile_extent(tile).columns > along))
        return false;
    if (kernel->yields && tile_parts(tile) > 1)
        return false;
    if (!tile.stacked)
        return true;
    if (tile.rows == 1 || (across ? across % tile.rows : !uses_dimension(kernel, 1)))
        return false;
    /* Private memory and collectives then need the tile to be consecutive work-items. */
    return along == tile.columns || (!kernel->barrier_count && !kernel->is_ordered);
}

/* The driver gives such a kernel groups of whole rows of the range. */
static bool ignores_groups(const struct kernel *kernel)
{
    const struct region *region = kernel->regions.items[0];
    for (unsigned parameter = PARAMETER_GROUP_ID; parameter < PARAMETER_GLOBAL_ID; parameter++)
        if (LLVMGetFirstUse(LLVMGetParam(region->scalar, parameter)))
            return false;
    return !kernel->barrier_count;
}

/* The share of a row that whole tiles cover. The rest goes one register at a time, as do the tiles
 * at the range's edges, where guards tend to fail. */
static double coverage(const struct kernel *kernel, struct tile tile, bool gives_up)
{
    const double guessed_row = 1024;
    unsigned size = kernel_walk_size(kernel, kernel->lane_dimension);
    unsigned columns = tile_extent(tile).columns;
    if (!size)
        return 1 - (gives_up ? 1.5 : 0.5) * columns / guessed_row;
    unsigned tiles = size / columns;
    return fmax(0, tiles - (gives_up && ignores_groups(kernel) ? 1.0 : 0)) * columns / size;
}

/* A region's part of that. A few regions each get all of it, since one of them does most of the
 * work. */
static double size_allowance(const struct kernel *kernel)
{
    enum { FEW_REGIONS = 4 };
    return doubling_instructions * fmin(1, (double)FEW_REGIONS / kernel->regions.count);
}

static void consider(struct kernel *kernel, struct flow *flow, struct tile tile,
                     struct estimate narrow, struct choice *best)
{
    if (!is_allowed(kernel, tile))
        return;
    struct estimate total = narrow;
    if (tile_parts(tile) > 1) {
        struct estimate wide = estimate_tile(kernel, flow, tile);
        total.cycles += coverage(kernel, tile, wide.gives_up) * (wide.cycles - narrow.cycles);
        total.instructions += wide.instructions;
    }
    double score =
        total.cycles *
        (1 + total.instructions / size_allowance(kernel) + least_gain * tile_parts(tile)) *
        (1 + (double)kernel->private_bytes * tile_width(tile) / cached_private_bytes);
    /* A forced width is taken where it is allowed, and otherwise the widest below it. */
    unsigned forced = kernel->request->variant.width;
    int excess = forced ? (int)tile_width(tile) - (int)tile_width(best->tile) : 0;
    if (excess > 0 || (excess == 0 && score < best->score))
        *best = (struct choice){tile, total.cycles, total.instructions, score,
                                .is_irregular = total.is_irregular};
}

static void consider_lanes(struct kernel *kernel, struct flow *flow, unsigned lanes,
                           struct choice *best)
{
    unsigned forced = kernel->request->variant.width;
    unsigned size = kernel_walk_size(kernel, kernel->lane_dimension);
    struct estimate narrow = estimate_tile(kernel, flow, (struct tile){lanes, lanes, 1, false});
    if (size)
        narrow.cycles *= (double)round_up(size, lanes) / size;
    unsigned widest = forced ? (forced > lanes ? forced : lanes) : MOST_WIDTH;
    for (unsigned columns = lanes; columns <= widest; columns *= 2)
        for (unsigned rows = 1; rows <= MOST_ROWS && columns * rows <= widest; rows *= 2) {
            /* Past this, the score could not improve enough to pay for the estimate. */
            if (!forced && rows * columns > lanes &&
                narrow.instructions * rows * columns / lanes > size_allowance(kernel))
                break;
            consider(kernel, flow, (struct tile){lanes, columns, rows, false}, narrow, best);
            consider(kernel, flow, (struct tile){lanes, columns, rows, true}, narrow, best);
        }
}

/* The second kind of code must be quick to compile. */
static bool may_have_rival(const struct kernel *kernel, const struct region *region)
{
    enum { MOST_INSTRUCTIONS = 1200, LEAST_CYCLES = 6 };
    return kernel->is_tunable && region->cycles >= LEAST_CYCLES &&
           ir_instruction_count(region->scalar) <= MOST_INSTRUCTIONS;
}

static struct choice weigh_against_scalar(const struct kernel *kernel, const struct region *region,
                                          struct choice vector)
{
    bool prefers_scalar = region->cycles <= vector.score;
    bool is_close = vector.is_irregular && vector.cycles < doubt * region->cycles &&
                    region->cycles < doubt * vector.cycles;
    if (is_close && may_have_rival(kernel, region))
        vector.rival = prefers_scalar ? VECTOR_RIVAL : SCALAR_RIVAL;
    else if (prefers_scalar ||
             (kernel->is_tunable && region->source->blocks.count > MOST_EAGER_BLOCKS)) {
        vector.postponed_width = prefers_scalar ? 0 : tile_width(vector.tile);
        vector.tile = region->tile;
    }
    if (prefers_scalar)
        vector.score = region->cycles;
    if (vector.tile.lanes == 1)
        vector.cycles = region->cycles;
    return vector;
}

static struct choice choose(struct kernel *kernel, const struct region *region)
{
    const struct weft_variant *variant = &kernel->request->variant;
    struct choice best = {region->tile, region->cycles, .score = INFINITY};
    if (!region->source) {
        best.score = best.cycles;
        return best;
    }
    if (kernel->uses_sub_groups) {
        consider_lanes(kernel, region->source, variant->sub_group_size, &best);
        return best;
    }
    unsigned lanes = natural_lanes(kernel, region->source);
    unsigned size = kernel_walk_size(kernel, kernel->lane_dimension);
    while (lanes > 4 && ((variant->width && variant->width < lanes) || (size && 2 * size <= lanes)))
        lanes /= 2;
    consider_lanes(kernel, region->source, lanes, &best);
    return variant->width ? best : weigh_against_scalar(kernel, region, best);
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

/* Whether results are the same bits at every width, so that the driver may switch between versions.
 */
static bool is_tunable(const struct kernel *kernel)
{
    const LLVMFastMathFlags loose = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                                    LLVMFastMathAllowContract | LLVMFastMathApproxFunc;
    if (kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG) || kernel->is_ordered ||
        kernel->prints || kernel->request->variant.width)
        return false;
    FOR_EACH(const struct region *, region, kernel->regions)
        FOR_BODY(instruction, region->scalar)
            if (LLVMCanValueUseFastMathFlags(instruction) &&
                LLVMGetFastMathFlags(instruction) & loose)
                return false;
    return true;
}

/* The model errs more often on the narrow side. */
static unsigned challenger_width(const struct kernel *kernel, struct tile tile)
{
    if (is_allowed(kernel, (struct tile){tile.lanes, 2 * tile.columns, tile.rows, tile.stacked}) ||
        (2 * tile.rows <= MOST_ROWS &&
         is_allowed(kernel, (struct tile){tile.lanes, tile.columns, 2 * tile.rows, true})))
        return 2 * tile_width(tile);
    return tile_parts(tile) > 2 ? tile_width(tile) / 2 : 0;
}

/* It suits the region that seems to take the longest. */
static void suggest_challenger(struct kernel *kernel, const struct choice *choices)
{
    const double hopeless = 1.5; /* vector code against the scalar code that was preferred */
    enum { LEAST_NANOSECONDS = 10000000, NANOSECONDS_PER_INSTRUCTION = 80000 };
    const struct choice *slowest = choices;
    double instructions = 0;
    for (unsigned i = 0; i < kernel->regions.count; i++) {
        slowest = choices[i].cycles > slowest->cycles ? &choices[i] : slowest;
        instructions += choices[i].instructions;
    }
    kernel->challenger_width = slowest->postponed_width;
    if (kernel->is_tunable && slowest->tile.lanes > 1 &&
        slowest->cycles < hopeless * slowest->score)
        kernel->challenger_width = challenger_width(kernel, slowest->tile);
    kernel->challenger_cost =
        LEAST_NANOSECONDS + (uint64_t)instructions * NANOSECONDS_PER_INSTRUCTION;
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
