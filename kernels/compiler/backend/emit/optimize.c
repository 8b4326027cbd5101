/* The lists of LLVM's passes that run after vectorizing. */
#include "kernels/compiler/backend/emit/passes.h"

/* Combining instructions takes quadratic time in very long blocks. */
enum { MOST_COMBINED_INSTRUCTIONS = 8000 };

static bool runs_scalar_code(const struct kernel *kernel, const struct region *region)
{
    return region->scalar_reason && kernel->facts.scalar_reason != SCALAR_HUGE;
}

/* Scalar regions get the treatment of ordinary C, with LLVM's vectorizer for their inner loops.
 * Loops of unknown length are not unrolled: where it differs among work-items, the remainder's end
 * would be a second misprediction. */
bool optimize_scalar_loops(struct kernel *kernel, struct region *region)
{
    return runs_scalar_code(kernel, region) && ir_has_loops(region->scalar) &&
           kernel_run(kernel, region->scalar,
                      "loop(indvars),gvn," COMBINE ",loop-vectorize," COMBINE
                      ",simplifycfg,loop-unroll<O2;no-runtime>," COMBINE);
}

/* Puts together again, in scalar regions, what scalarize_vectors() took apart. */
bool repack_vectors(struct kernel *kernel, struct region *region)
{
    return runs_scalar_code(kernel, region) && kernel->facts.had_vectors &&
           kernel_run(kernel, region->scalar, "slp-vectorizer," COMBINE);
}

bool inline_regions(struct kernel *kernel)
{
    return kernel_run(kernel, NULL, "function(mem2reg,adce),always-inline,globaldce");
}

bool optimize_work_group(struct kernel *kernel)
{
    return kernel_run(kernel, kernel->work_group,
                      ir_instruction_count(kernel->work_group) > MOST_COMBINED_INSTRUCTIONS
                          ? "sroa,early-cse,adce,simplifycfg<no-speculate-blocks>"
                          : "sroa,early-cse<memssa>,simplifycfg<no-speculate-blocks>," COMBINE
                            ",loop-mssa(licm),early-cse,adce,simplifycfg<no-speculate-blocks>");
}
