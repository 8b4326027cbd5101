/* Gives a value to what OpenCL C leaves unspecified and LLVM makes poison. Poison is no value: LLVM
 * may drop the stores and branches that depend on it, and do so differently at each width. This
 * runs before anything is optimized. division.c does the same for divisions.
 *
 * Two promises of Clang's stay, since C makes breaking them undefined and loops need them: that
 * signed sums do not overflow, and that a pointer stays within its object. */
#include "kernels/compiler/backend/lower/passes.h"

#include <math.h>

static LLVMValueRef real_constant(struct ir *ir, LLVMTypeRef type, double value)
{
    LLVMValueRef scalar = LLVMConstReal(ir_element_type(type), value);
    return ir_is_kind(type, LLVMVectorTypeKind) ? ir_splat(ir, scalar, LLVMGetVectorSize(type))
                                                : scalar;
}

/* In the form that is one instruction on x86. A NaN becomes the bound. */
static LLVMValueRef bound(struct ir *ir, LLVMValueRef real, LLVMRealPredicate inside, double limit)
{
    LLVMValueRef constant = real_constant(ir, LLVMTypeOf(real), limit);
    return ir_select(ir, LLVMBuildFCmp(ir->builder, inside, real, constant, ""), real, constant);
}

/* A real that the integer type cannot hold becomes the nearest one that it can. */
static void clamp_conversion(struct ir *ir, LLVMValueRef conversion, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    unsigned real_bits = ir_bits(ir, ir_element_type(LLVMTypeOf(real)));
    int digits = real_bits == 16 ? 11 : real_bits == 32 ? 24 : 53;
    int range = real_bits == 16 ? 16 : real_bits == 32 ? 128 : 1023;
    int bits = (int)ir_bits(ir, ir_element_type(LLVMTypeOf(conversion))) - is_signed;
    double end = ldexp(1, bits < range ? bits : range);
    double highest = end - fmax(1, ldexp(end, -digits));
    double lowest = !is_signed ? 0 : bits < range ? -end : -highest;
    LLVMSetOperand(conversion, 0,
                   bound(ir, bound(ir, real, LLVMRealOGT, lowest), LLVMRealOLT, highest));
}

static void wrap_operand(struct ir *ir, LLVMValueRef instruction, unsigned operand, unsigned end)
{
    LLVMValueRef value = LLVMGetOperand(instruction, operand);
    int64_t constant;
    if (!ir_is_constant(value, &constant) || (uint64_t)constant >= end)
        LLVMSetOperand(instruction, operand, ir_binary_constant(ir, LLVMURem, value, end));
}

/* Hash functions and generators of random numbers count on products that wrap around. Small factors
 * are those of indices, which bound loops. */
static void let_product_wrap(LLVMValueRef product)
{
    enum { SMALL_FACTOR = 1 << 10 };
    int64_t factor;
    for (unsigned i = 0; i < 2; i++)
        if (ir_is_constant(LLVMGetOperand(product, i), &factor) && factor >= -SMALL_FACTOR &&
            factor <= SMALL_FACTOR)
            return;
    LLVMSetNSW(product, false);
}

/* Programs pass variables that they have not set, and infinities under relaxed math. */
static void drop_promises_about_values(LLVMValueRef function_or_call, unsigned parameters)
{
    for (unsigned index = LLVMAttributeReturnIndex; index <= parameters; index++) {
        ir_remove_attribute(function_or_call, index, "noundef");
        ir_remove_attribute(function_or_call, index, "nofpclass");
    }
}

static void define(struct ir *ir, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    ir_before(ir, instruction);
    if (LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(instruction, LLVMGetFastMathFlags(instruction) &
                                              ~(LLVMFastMathNoNaNs | LLVMFastMathNoInfs));
    switch (opcode) {
    case LLVMFPToSI:
    case LLVMFPToUI:
        clamp_conversion(ir, instruction, opcode == LLVMFPToSI);
        break;
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        wrap_operand(ir, instruction, 1, ir_bits(ir, ir_element_type(type)));
        break;
    case LLVMExtractElement:
    case LLVMInsertElement:
        wrap_operand(ir, instruction, ir_operand_count(instruction) - 1,
                     LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
        break;
    case LLVMMul:
        let_product_wrap(instruction);
        break;
    case LLVMGetElementPtr:
        /* An unsigned index such as `get_local_id(0) - 1` may step back. */
        LLVMGEPSetNoWrapFlags(instruction, LLVMGEPGetNoWrapFlags(instruction) & ~LLVMGEPFlagNUW);
        break;
    case LLVMLoad:
        /* A bool in memory may hold any byte. */
        ir_unmark(instruction, "range");
        ir_unmark(instruction, "noundef");
        break;
    case LLVMCall:
        drop_promises_about_values(instruction, LLVMGetNumArgOperands(instruction));
        if (ir_calls(instruction, "llvm.abs.") || ir_calls(instruction, "llvm.ctlz.") ||
            ir_calls(instruction, "llvm.cttz."))
            LLVMSetOperand(instruction, 1, ir_constant(ir->i1, false));
        break;
    default:
        break;
    }
}

bool remove_poison(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module) {
        if (!LLVMGetIntrinsicID(function))
            drop_promises_about_values(function, LLVMCountParams(function));
        FOR_BODY(instruction, function)
            define(&kernel->ir, instruction);
    }
    return true;
}
