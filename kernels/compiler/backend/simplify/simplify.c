/* The lists of LLVM's passes that run before and after vectorizing. They are short because users
 * wait for them, and they leave out what would hide a kernel's shapes, such as widened counters. */
#include "kernels/compiler/backend/state/kernel.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

enum { MOST_HOISTING_ROUNDS = 3, MOST_UNROLLED_DEPTH = 3 };
/* Combining instructions takes quadratic time in very long blocks. */
enum { MOST_COMBINED_INSTRUCTIONS = 8000 };

static bool has_loops(LLVMValueRef function)
{
    struct arena arena = {0};
    struct map seen = {0};
    bool jumps_back = false;
    FOR_BLOCKS(block, function) {
        map_put(&arena, &seen, block, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            jumps_back |= map_get(&seen, LLVMGetSuccessor(branch, i)) != NULL;
    }
    arena_finish(&arena);
    return jumps_back;
}

/* A branch with known odds is not made a selection, and so keeps all that follows it inside a loop:
 * as `log(x)` does with its test for rare inputs. Where the test never changes, the odds do not
 * matter. */
static void forget_invariant_odds(void *changed, LLVMBasicBlockRef const *blocks, unsigned count,
                                  struct bridge_trips trips)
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
            LLVMSetMetadata(branch,
                            LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(branch)), "prof",
                                                     strlen("prof")),
                            NULL);
            *(bool *)changed = true;
        }
    }
}

static void hoist_past_rare_branches(struct kernel *kernel, LLVMValueRef function)
{
    for (unsigned round = 0; round < MOST_HOISTING_ROUNDS; round++) {
        bool changed = false;
        bridge_visit_loops(function, forget_invariant_odds, &changed);
        if (!changed)
            return;
        kernel_run(kernel, function, "simplifycfg,loop-mssa(licm),simplifycfg");
    }
}

static void simplify_function(struct kernel *kernel, LLVMValueRef function)
{
    kernel_run(kernel, function, "early-cse<memssa>,simplifycfg," COMBINE ",simplifycfg");
    if (!has_loops(function))
        return;
    /* Unrolling turns small private arrays into registers. */
    kernel_run(kernel, function,
               "loop-mssa(licm<no-allowspeculation>,loop-rotate,licm),"
               "loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>," COMBINE
               ",loop-mssa(licm),adce,simplifycfg");
    hoist_past_rare_branches(kernel, function);
}

/* In groups this small, vectors of work-items would stay nearly empty. */
static bool has_tiny_groups(const struct kernel *kernel)
{
    const struct weft_variant *variant = &kernel->request->variant;
    unsigned items = variant->local_size[0] * variant->local_size[1] * variant->local_size[2];
    return items && items <= 2 && !variant->width && !kernel->uses_sub_groups;
}

void simplify(struct kernel *kernel)
{
    if (kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED) && kernel->is_reference)
        return;
    kernel->is_reference |= has_tiny_groups(kernel);
    if (!kernel->is_reference) {
        /* Branches on an image's format go first, so that only one of their arms is split. */
        kernel_run(kernel, kernel->item, "instsimplify,simplifycfg");
        keep_unsplit_copy(kernel);
        split_vectors(kernel);
    }
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!LLVMIsDeclaration(function))
            simplify_function(kernel, function);
    if (!kernel->is_reference) {
        for (unsigned depth = 0; depth < MOST_UNROLLED_DEPTH && mark_array_loops(kernel); depth++)
            kernel_run(kernel, kernel->item,
                       "loop(loop-unroll-full),early-cse," COMBINE
                       ",sroa,early-cse<memssa>," COMBINE ",simplifycfg");
        if (has_loops(kernel->item) && mark_short_searches(kernel))
            kernel_run(kernel, kernel->item,
                       UNROLL_AS_ASKED ",early-cse,simplifycfg," COMBINE ",simplifycfg," COMBINE);
        expand_memory_intrinsics(kernel);
        split_vectors(kernel);
    }
}

/* LLVM 22's fix-irreducible loses the values of phis when cycles are nested, so it gets none. */
void normalize_flow(struct kernel *kernel, LLVMValueRef function)
{
    kernel_run(kernel, function,
               bridge_is_irreducible(function)
                   ? "unreachableblockelim,lower-switch,reg2mem,fix-irreducible,mem2reg,dce,"
                     "loop-simplify,lcssa"
                   : "unreachableblockelim,lower-switch,loop-simplify,lcssa");
}

/* Scalar regions get the treatment of ordinary C, with LLVM's vectorizer for their inner loops.
 * Loops of unknown length are not unrolled: where it differs among work-items, the remainder's end
 * would be a second misprediction. */
static void optimize_scalar(struct kernel *kernel, LLVMValueRef function)
{
    if (has_loops(function))
        kernel_run(kernel, function,
                   "loop(indvars),gvn," COMBINE ",loop-vectorize," COMBINE
                   ",simplifycfg,loop-unroll<O2;no-runtime>," COMBINE);
    if (kernel->had_vectors)
        kernel_run(kernel, function, "slp-vectorizer," COMBINE);
}

void optimize(struct kernel *kernel)
{
    bool optimizes = !kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED);
    FOR_EACH(struct region *, region, kernel->regions)
        if (optimizes && (region->rival || (!region->wide && !region->narrow)) && !kernel->is_huge)
            optimize_scalar(kernel, region->scalar);
    kernel_run(kernel, NULL, "function(mem2reg,adce),always-inline,globaldce");
    if (optimizes && ir_instruction_count(kernel->work_group) > MOST_COMBINED_INSTRUCTIONS)
        kernel_run(kernel, kernel->work_group,
                   "sroa,early-cse,adce,simplifycfg<no-speculate-blocks>");
    else if (optimizes)
        kernel_run(kernel, kernel->work_group,
                   "sroa,early-cse<memssa>,simplifycfg<no-speculate-blocks>," COMBINE
                   ",loop-mssa(licm),early-cse,adce,simplifycfg<no-speculate-blocks>");
}
