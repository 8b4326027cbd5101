/* In a loop that steps by the size of the range, nearly every tile's lanes make the same number of
 * rounds, and often that is one. A guard before the loop tests it for the whole tile, so that the
 * fast body needs no masks in it. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/prepare/passes.h"

static bool depends_on_range(LLVMValueRef value, unsigned depth)
{
    if (LLVMIsALoadInst(value))
        return points_into_parameter(ir_address(value), PARAMETER_RANGE);
    for (unsigned i = 0; depth && LLVMIsAInstruction(value) && i < ir_operand_count(value); i++)
        if (depends_on_range(LLVMGetOperand(value, i), depth - 1))
            return true;
    return false;
}

static bool guard(struct kernel *kernel, const struct loop *loop)
{
    struct ir *ir = &kernel->ir;
    LLVMBasicBlockRef header = loop->node->block;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop_latch(loop));
    LLVMValueRef test =
        LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    if (!test || ir_signed_predicate(test) < LLVMIntSGT)
        return false;
    bool is_swapped = loop_contains(loop, LLVMGetOperand(test, 1));
    LLVMValueRef counter = LLVMGetOperand(test, is_swapped),
                 bound = LLVMGetOperand(test, !is_swapped);
    if (loop_contains(loop, bound) || !ir_is_kind(LLVMTypeOf(bound), LLVMIntegerTypeKind) ||
        step_of(kernel, loop, counter).kind != STEP_INVARIANT)
        return false;
    struct evolution *evolution = kernel_evolution(kernel, loop->flow->function);
    LLVMValueRef step = evolution_make_step(evolution, header, counter, false);
    LLVMValueRef first =
        step && depends_on_range(step, 6) ? evolution_make_first(evolution, header, counter) : NULL;
    if (!first)
        return false;
    /* Whichever way the test points, its answer changes where the counter reaches `end`. */
    LLVMIntPredicate predicate = ir_signed_predicate(test);
    bool is_inclusive = (predicate == LLVMIntSLE || predicate == LLVMIntSGT) != is_swapped;
    bool is_below = (predicate == LLVMIntSLT || predicate == LLVMIntSLE) != is_swapped;
    if (is_below != (LLVMGetSuccessor(branch, 0) == header))
        return false;
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    LLVMValueRef end = ir_binary_constant(ir, LLVMAdd, bound, is_inclusive);
    intrinsic_call(ir, INTRINSIC_SAME_TRIPS, ir->none, 0, VALUES(first, step, end));
    return true;
}

bool guard_trip_counts(struct kernel *kernel, const struct flow *flow)
{
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops)
        changed |= loop->node && guard(kernel, loop);
    return changed;
}
