/* OpenCL C gives x / 0 and INT_MIN / -1 an unspecified value. To LLVM they are undefined behaviour,
 * and to the CPU a signal. So before anything is optimized, such a divisor becomes 1. */
#include "kernels/compiler/backend/lower/passes.h"

bool make_divisions_safe(struct kernel *kernel, LLVMValueRef division)
{
    struct ir *ir = &kernel->ir;
    bool is_signed = ir_opcode(division) == LLVMSDiv || ir_opcode(division) == LLVMSRem;
    int64_t constant;
    if (!ir_is_division(division) ||
        (ir_is_constant(LLVMGetOperand(division, 1), &constant) && constant != 0 && constant != -1))
        return false;
    ir_before(ir, division);
    LLVMValueRef divisor = ir_freeze(ir, LLVMGetOperand(division, 1));
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef one = ir_constant(type, 1);
    if (!is_signed) {
        LLVMSetOperand(division, 1, ir_operation(ir, "llvm.umax", VALUES(divisor, one)));
        return true;
    }
    /* The divisor is chosen without a look at the dividend, so that a uniform one stays uniform.
     * Dividing by -1 is dividing by 1 and negating. */
    LLVMValueRef successor = ir_binary_constant(ir, LLVMAdd, divisor, 1);
    LLVMValueRef is_unsafe = ir_compare_constant(ir, LLVMIntULT, successor, 2);
    LLVMSetOperand(division, 1, ir_select(ir, is_unsafe, one, divisor));
    if (ir_opcode(division) == LLVMSDiv) {
        LLVMValueRef quotient =
            ir_binary(ir, LLVMSDiv, LLVMGetOperand(division, 0), LLVMGetOperand(division, 1));
        LLVMValueRef negates = ir_compare_constant(ir, LLVMIntEQ, divisor, -1);
        LLVMValueRef negated = LLVMBuildNeg(ir->builder, quotient, "");
        ir_replace(division, ir_select(ir, negates, negated, quotient));
    }
    return true;
}
