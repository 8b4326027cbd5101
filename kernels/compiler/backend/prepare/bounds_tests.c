/* LLVM joins comparisons with one constant into a comparison of joined operands: `a >= 0 && b >= 0`
 * becomes `(a | b) >= 0`. The operands then lose their strides, so this takes them apart again. */
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"

/* The operation that joins the comparisons of an instruction's operands, if they can stand for the
 * comparison of its result; otherwise 0. */
static LLVMOpcode joint_of(LLVMValueRef value, LLVMIntPredicate predicate, LLVMValueRef bound)
{
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMIntPredicate order = is_signed ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    bool is_below = order == LLVMIntULT || order == LLVMIntULE || order == LLVMIntEQ;
    if (order >= LLVMIntUGT && ir_calls(value, is_signed ? "llvm.smax." : "llvm.umax."))
        return is_below ? LLVMAnd : LLVMOr;
    if (order >= LLVMIntUGT && ir_calls(value, is_signed ? "llvm.smin." : "llvm.umin."))
        return is_below ? LLVMOr : LLVMAnd;

    int64_t constant;
    LLVMOpcode opcode = ir_opcode(value);
    if (!ir_is_constant(bound, &constant) || (opcode != LLVMOr && opcode != LLVMAnd) ||
        (opcode == LLVMOr && LLVMGetIsDisjoint(value)))
        return 0;
    if ((predicate == LLVMIntSLT && constant == 0) || (predicate == LLVMIntSGT && constant == -1))
        return (opcode == LLVMOr) == is_below ? LLVMOr : LLVMAnd;
    /* Whether any bit from some place upwards is set. */
    uint64_t end = (uint64_t)constant + (order != LLVMIntULT && order != LLVMIntUGE);
    bool tests_high_bits = !is_signed && !(end & (end - 1)) && (order >= LLVMIntUGT || !constant);
    return opcode != LLVMOr || !tests_high_bits ? 0 : is_below ? LLVMAnd : LLVMOr;
}

static bool is_joined(const struct shapes *shapes, LLVMValueRef value, LLVMIntPredicate predicate,
                      LLVMValueRef bound)
{
    return joint_of(value, predicate, bound) && !shape_is_uniform(shape_of(shapes, value));
}

/* Whether no part of it is varying, or else nothing is gained. */
static bool has_strided_parts(const struct shapes *shapes, LLVMValueRef value,
                              LLVMIntPredicate predicate, LLVMValueRef bound, unsigned depth)
{
    if (!depth || !is_joined(shapes, value, predicate, bound))
        return !shape_of(shapes, value).is_varying;
    return has_strided_parts(shapes, LLVMGetOperand(value, 0), predicate, bound, depth - 1) &&
           has_strided_parts(shapes, LLVMGetOperand(value, 1), predicate, bound, depth - 1);
}

static LLVMValueRef compare_parts(const struct shapes *shapes, LLVMValueRef value,
                                  LLVMIntPredicate predicate, LLVMValueRef bound, unsigned depth)
{
    struct ir *ir = &shapes->kernel->ir;
    if (!depth || !is_joined(shapes, value, predicate, bound))
        return ir_compare(ir, predicate, value, bound);
    LLVMValueRef left =
        compare_parts(shapes, LLVMGetOperand(value, 0), predicate, bound, depth - 1);
    return ir_binary(ir, joint_of(value, predicate, bound), left,
                     compare_parts(shapes, LLVMGetOperand(value, 1), predicate, bound, depth - 1));
}

bool split_bounds_tests(struct kernel *kernel, const struct flow *flow)
{
    enum { MOST_DEPTH = 5 };
    const struct shapes *shapes = NULL;
    bool changed = false;
    FOR_BODY(test, flow->function) {
        if (!LLVMIsAICmpInst(test))
            continue;
        LLVMValueRef value = LLVMGetOperand(test, 0), bound = LLVMGetOperand(test, 1);
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
        if (!joint_of(value, predicate, bound))
            continue;
        shapes =
            shapes ? shapes : shapes_analyse(kernel, flow, (struct tile){8, 8, 2, true, 0}, true);
        if (!is_joined(shapes, value, predicate, bound) ||
            !has_strided_parts(shapes, value, predicate, bound, MOST_DEPTH))
            continue;
        ir_before(&kernel->ir, test);
        LLVMReplaceAllUsesWith(test, compare_parts(shapes, value, predicate, bound, MOST_DEPTH));
        changed = true;
    }
    return changed;
}
