/* The lists of LLVM's passes that run before vectorizing. They are short because users wait for
 * them, and they leave out what would hide a kernel's shapes, such as widened counters. */
#include "kernels/compiler/backend/simplify/passes.h"

#include <string.h>

/* In groups this small, vectors of work-items would stay nearly empty. */
bool spare_tiny_groups(struct kernel *kernel)
{
    unsigned items = kernel_group_items(kernel);
    if (!items || items > 2 || kernel->request->variant.width || kernel_needs_lanes(kernel))
        return false;
    kernel->facts.scalar_reason = SCALAR_TINY_GROUPS;
    return true;
}

/* Such as those on an image's format, so that only one of their arms is scalarized. */
bool fold_constant_branches(struct kernel *kernel)
{
    return kernel_run(kernel, kernel->item, "instsimplify,simplifycfg");
}

bool combine_instructions(struct kernel *kernel)
{
    return kernel_run(kernel, NULL, "early-cse<memssa>,simplifycfg," COMBINE ",simplifycfg");
}

/* Unrolling turns small private arrays into registers. */
bool optimize_loops(struct kernel *kernel)
{
    bool changed = false;
    FOR_FUNCTIONS(function, kernel->ir.module)
        changed |= ir_has_loops(function) &&
                   kernel_run(kernel, function,
                              "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
                              "loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>," COMBINE
                              ",loop-mssa(licm),adce,simplifycfg");
    return changed;
}
