/* Where the cost model may be wrong, leaves the driver something to time against its choice: see
 * driver/code/tuning.h. */
#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/plan.h"

/* How far out the model can be, mostly because it knows neither how long loops are nor how branches
 * go. */
static const double doubt = 2.5;
/* Masks for more blocks than this take so long to compile that a kernel starts as scalar code. */
enum { MOST_EAGER_BLOCKS = 1000 };

bool is_tunable(const struct kernel *kernel)
{
    const LLVMFastMathFlags loose = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                                    LLVMFastMathAllowContract | LLVMFastMathApproxFunc;
    if (kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG) ||
        kernel->facts.is_ordered || kernel->facts.calls_driver || kernel->request->variant.width)
        return false;
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        FOR_BODY(instruction, region->scalar)
            if (LLVMCanValueUseFastMathFlags(instruction) &&
                LLVMGetFastMathFlags(instruction) & loose)
                return false;
    return true;
}

/* The second kind of code must be quick to compile. */
static bool may_have_rival(const struct kernel *kernel, const struct region *region)
{
    enum { MOST_INSTRUCTIONS = 1200, LEAST_CYCLES = 6 };
    return kernel->plan.is_tunable && region->cycles >= LEAST_CYCLES &&
           ir_instruction_count(region->scalar) <= MOST_INSTRUCTIONS;
}

struct choice weigh_against_scalar(const struct kernel *kernel, const struct region *region,
                                   struct choice vector)
{
    /* Scalar code takes time to compile too, so only part of the score's penalty counts. */
    bool prefers_scalar = region->cycles <= (vector.cycles + vector.score) / 2;
    bool is_close = vector.is_irregular && vector.cycles < doubt * region->cycles &&
                    region->cycles < doubt * vector.cycles;
    if (is_close && may_have_rival(kernel, region))
        vector.rival = prefers_scalar ? VECTOR_RIVAL : SCALAR_RIVAL;
    else if (prefers_scalar ||
             (kernel->plan.is_tunable && region->source->blocks.count > MOST_EAGER_BLOCKS)) {
        vector.postponed_width = prefers_scalar ? 0 : tile_width(vector.tile);
        vector.tile = region->tile;
    }
    if (prefers_scalar)
        vector.score = region->cycles;
    if (vector.tile.lanes == 1)
        vector.cycles = region->cycles;
    return vector;
}

/* The model errs more often on the narrow side. */
static unsigned challenger_width(const struct kernel *kernel, struct tile tile)
{
    if (tile_is_allowed(kernel,
                        (struct tile){tile.lanes, 2 * tile.columns, tile.rows, tile.stacked}) ||
        (2 * tile.rows <= MOST_ROWS &&
         tile_is_allowed(kernel, (struct tile){tile.lanes, tile.columns, 2 * tile.rows, true})))
        return 2 * tile_width(tile);
    return tile_parts(tile) > 2 ? tile_width(tile) / 2 : 0;
}

/* The challenger's width suits the region that seems to take the longest. */
void suggest_challenger(struct kernel *kernel, const struct choice *choices)
{
    const double hopeless = 1.5; /* vector code against the scalar code that was preferred */
    const struct choice *slowest = choices;
    for (unsigned i = 0; i < kernel->plan.regions.count; i++)
        slowest = choices[i].cycles > slowest->cycles ? &choices[i] : slowest;
    kernel->plan.challenger_width = slowest->postponed_width;
    if (kernel->plan.is_tunable && slowest->tile.lanes > 1 &&
        slowest->cycles < hopeless * slowest->score)
        kernel->plan.challenger_width = challenger_width(kernel, slowest->tile);
}
