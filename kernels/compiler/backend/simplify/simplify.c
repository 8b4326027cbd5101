/* The lists of LLVM's passes that run before vectorizing. They are short because users wait for
 * them, and they leave out what would hide a kernel's shapes, such as widened counters. */
#include "kernels/compiler/backend/simplify/passes.h"

enum { MOST_HOISTING_ROUNDS = 3 };

/* A branch with known probabilities is not made a selection, and so keeps all that follows it
 * inside a loop: as `log(x)` does with its test for rare inputs. Where the test never changes, the
 * probabilities do not matter. */
static void forget_invariant_probabilities(void *changed, LLVMBasicBlockRef const *blocks,
                                           unsigned count, struct trips trips)
{
    (void)trips;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(blocks[i]);
        int64_t weights[2];
        if (!LLVMIsABranchInst(branch) || !ir_branch_weights(branch, weights) ||
            !LLVMIsAInstruction(LLVMGetCondition(branch)))
            continue;
        bool is_invariant = true;
        for (unsigned j = 0; j < count; j++)
            is_invariant &= blocks[j] != LLVMGetInstructionParent(LLVMGetCondition(branch));
        if (is_invariant) {
            ir_unmark(branch, "prof");
            *(bool *)changed = true;
        }
    }
}

bool hoist_past_rare_branches(struct kernel *kernel)
{
    bool changed = false;
    FOR_FUNCTIONS(function, kernel->ir.module)
        for (unsigned round = 0; round < MOST_HOISTING_ROUNDS && ir_has_loops(function); round++) {
            bool forgot = false;
            evolution_visit_loops(kernel_evolution(kernel, function),
                                  forget_invariant_probabilities, &forgot);
            if (!forgot)
                break;
            kernel_run(kernel, function, "simplifycfg,loop-mssa(licm),simplifycfg");
            changed = true;
        }
    return changed;
}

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

/* Unrolling turns small private arrays into registers. Its blocks are merged before the combiner
 * runs, which would otherwise sink each sum whole into the last, and leave one chain at a time. */
bool optimize_loops(struct kernel *kernel)
{
    bool changed = false;
    FOR_FUNCTIONS(function, kernel->ir.module)
        changed |=
            ir_has_loops(function) &&
            kernel_run(
                kernel, function,
                "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
                "loop(loop-deletion,loop-unroll-full),sroa,simplifycfg,early-cse<memssa>," COMBINE
                ",loop-mssa(licm),adce,simplifycfg");
    return changed;
}
