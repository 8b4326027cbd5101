/* LLVM writes `i / 32 * 4` as `i >> 3 & -4`, and with `+ 3` as `i >> 3 | 3`. Only the result is the
 * same along a row of work-items, and the shape analysis goes one instruction at a time, so this
 * brings the quotient back. */
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"

/* Returns the low bits that a mask overwrites in a right shift by a constant, or 0. */
static int masked_bits(LLVMValueRef masking, int64_t *distance)
{
    int64_t mask;
    bool sets = ir_opcode(masking) == LLVMOr;
    if ((!sets && ir_opcode(masking) != LLVMAnd) ||
        !ir_is_constant(LLVMGetOperand(masking, 1), &mask) || mask == -sets)
        return 0;
    LLVMValueRef shift = LLVMGetOperand(masking, 0);
    if ((ir_opcode(shift) != LLVMLShr && ir_opcode(shift) != LLVMAShr) ||
        !ir_is_constant(LLVMGetOperand(shift, 1), distance))
        return 0;
    int bits = __builtin_ctzll((uint64_t)(sets ? ~mask : mask));
    return *distance > 0 && *distance < (int64_t)LLVMGetIntTypeWidth(LLVMTypeOf(shift)) - bits
               ? bits
               : 0;
}

bool restore_quotients(struct kernel *kernel, const struct flow *flow)
{
    struct ir *ir = &kernel->ir;
    const struct shapes *shapes = NULL;
    bool changed = false;
    FOR_BODY(masking, flow->function) {
        int64_t distance = 0;
        int bits = masked_bits(masking, &distance);
        if (!bits)
            continue;
        shapes = shapes ? shapes : shapes_of_sample_tile(kernel, flow, 0);
        LLVMValueRef shift = LLVMGetOperand(masking, 0), dividend = LLVMGetOperand(shift, 0);
        if (!shape_of(shapes, dividend).stride)
            continue;
        ir_before(ir, masking);
        LLVMValueRef quotient = ir_binary_constant(ir, ir_opcode(shift), dividend, distance + bits);
        LLVMSetOperand(masking, 0, ir_binary_constant(ir, LLVMShl, quotient, bits));
        changed = true;
    }
    return changed;
}
