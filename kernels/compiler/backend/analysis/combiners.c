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
    {LLVMAtomicRMWBinOpAdd, WEFT_ADD},           {LLVMAtomicRMWBinOpSub, WEFT_ADD},
    {LLVMAtomicRMWBinOpAnd, WEFT_AND},           {LLVMAtomicRMWBinOpOr, WEFT_OR},
    {LLVMAtomicRMWBinOpXor, WEFT_XOR},           {LLVMAtomicRMWBinOpMax, WEFT_SIGNED_MAX},
    {LLVMAtomicRMWBinOpMin, WEFT_SIGNED_MIN},    {LLVMAtomicRMWBinOpUMax, WEFT_UNSIGNED_MAX},
    {LLVMAtomicRMWBinOpUMin, WEFT_UNSIGNED_MIN}, {LLVMAtomicRMWBinOpFAdd, WEFT_ADD},
    {LLVMAtomicRMWBinOpFMax, WEFT_SIGNED_MAX},   {LLVMAtomicRMWBinOpFMin, WEFT_SIGNED_MIN},
};

LLVMValueRef atomic_identity(const struct atomic *atomic, LLVMTypeRef type)
{
    if (ir_is_float(type))
        return LLVMConstReal(type, atomic->combiner == WEFT_ADD ? -0.0 : NAN);
    uint64_t sign = UINT64_C(1) << (LLVMGetIntTypeWidth(type) - 1);
    if (atomic->combiner == WEFT_SIGNED_MAX || atomic->combiner == WEFT_SIGNED_MIN)
        return ir_constant(type, (int64_t)(atomic->combiner == WEFT_SIGNED_MAX ? sign : sign - 1));
    return ir_constant(
        type, atomic->combiner == WEFT_AND || atomic->combiner == WEFT_UNSIGNED_MIN ? -1 : 0);
}

const struct atomic *atomic_of(LLVMValueRef instruction)
{
    for (size_t i = 0; i < COUNT_OF(atomics) && LLVMIsAAtomicRMWInst(instruction); i++)
        if (atomics[i].operation == LLVMGetAtomicRMWBinOp(instruction))
            return &atomics[i];
    return NULL;
}
