#include "kernels/compiler/backend/analysis/combiners.h"

#include <math.h>
#include <stddef.h>

LLVMValueRef combine(struct ir *ir, enum weft_combiner combiner, LLVMValueRef a, LLVMValueRef b)
{
    bool is_float = ir_is_float(LLVMTypeOf(a));
    switch (combiner) {
    case WEFT_ADD:
        return ir_binary(ir, is_float ? LLVMFAdd : LLVMAdd, a, b);
    case WEFT_MUL:
        return ir_binary(ir, is_float ? LLVMFMul : LLVMMul, a, b);
    case WEFT_SIGNED_MIN:
        return ir_operation(ir, is_float ? "llvm.minnum" : "llvm.smin", VALUES(a, b));
    case WEFT_SIGNED_MAX:
        return ir_operation(ir, is_float ? "llvm.maxnum" : "llvm.smax", VALUES(a, b));
    case WEFT_UNSIGNED_MIN:
        return ir_operation(ir, "llvm.umin", VALUES(a, b));
    case WEFT_UNSIGNED_MAX:
        return ir_operation(ir, "llvm.umax", VALUES(a, b));
    case WEFT_AND:
        return ir_binary(ir, LLVMAnd, a, b);
    case WEFT_OR:
        return ir_binary(ir, LLVMOr, a, b);
    default:
        return ir_binary(ir, LLVMXor, a, b);
    }
}

static const struct atomic atomics[] = {
    {LLVMAtomicRMWBinOpAdd, WEFT_ADD, ZERO},
    {LLVMAtomicRMWBinOpSub, WEFT_ADD, ZERO},
    {LLVMAtomicRMWBinOpAnd, WEFT_AND, ALL_ONES},
    {LLVMAtomicRMWBinOpOr, WEFT_OR, ZERO},
    {LLVMAtomicRMWBinOpXor, WEFT_XOR, ZERO},
    {LLVMAtomicRMWBinOpMax, WEFT_SIGNED_MAX, LEAST},
    {LLVMAtomicRMWBinOpMin, WEFT_SIGNED_MIN, GREATEST},
    {LLVMAtomicRMWBinOpUMax, WEFT_UNSIGNED_MAX, ZERO},
    {LLVMAtomicRMWBinOpUMin, WEFT_UNSIGNED_MIN, ALL_ONES},
    {LLVMAtomicRMWBinOpFAdd, WEFT_ADD, NEGATIVE_ZERO},
    {LLVMAtomicRMWBinOpFMax, WEFT_SIGNED_MAX, NOT_A_NUMBER},
    {LLVMAtomicRMWBinOpFMin, WEFT_SIGNED_MIN, NOT_A_NUMBER},
};

LLVMValueRef atomic_identity(const struct atomic *atomic, LLVMTypeRef type)
{
    enum identity identity = atomic->identity;
    if (identity >= NEGATIVE_ZERO)
        return LLVMConstReal(type, identity == NEGATIVE_ZERO ? -0.0 : NAN);
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1);
    const uint64_t patterns[] = {
        [ZERO] = 0, [ALL_ONES] = UINT64_MAX, [LEAST] = sign, [GREATEST] = sign - 1};
    return ir_constant(type, (int64_t)patterns[identity]);
}

const struct atomic *atomic_of(LLVMValueRef instruction)
{
    for (size_t i = 0; i < COUNT_OF(atomics) && LLVMIsAAtomicRMWInst(instruction); i++)
        if (atomics[i].operation == LLVMGetAtomicRMWBinOp(instruction))
            return &atomics[i];
    return NULL;
}
