/* Without mask registers, LLVM packs a vector of booleans at the end of a block and unpacks it in
 * the next. So masks are combined, and cross blocks, as vectors of full-size lanes, which is
 * what comparisons give. */
#include "kernels/compiler/backend/emit/passes.h"

static bool is_mask(const struct ir *ir, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return ir_is_kind(type, LLVMVectorTypeKind) && LLVMGetElementType(type) == ir->i1;
}

struct masks {
    struct kernel *kernel;
    struct map spread; /* mask -> its full-size form */
};

static LLVMTypeRef spread_type(const struct kernel *kernel, LLVMValueRef mask)
{
    unsigned bits = kernel->target->vector_bits / LLVMGetVectorSize(LLVMTypeOf(mask));
    bits = bits > 64 ? 64 : bits < 8 || (bits & (bits - 1)) ? 32 : bits;
    return ir_with_element(LLVMTypeOf(mask), ir_integer_type(&kernel->ir, bits));
}

static bool is_logic(LLVMValueRef mask)
{
    LLVMOpcode opcode = ir_opcode(mask);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
           opcode == LLVMFreeze || opcode == LLVMPHI;
}

static LLVMValueRef spread(struct masks *masks, LLVMValueRef mask);

static LLVMValueRef spread_select(struct masks *masks, LLVMValueRef select)
{
    struct ir *ir = &masks->kernel->ir;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    LLVMValueRef yes = spread(masks, LLVMGetOperand(select, 1));
    LLVMValueRef no = spread(masks, LLVMGetOperand(select, 2));
    LLVMValueRef where = is_mask(ir, condition) ? spread(masks, condition) : NULL;
    ir_before(ir, select);
    if (!where)
        return ir_select(ir, condition, yes, no);
    if (yes == LLVMConstAllOnes(LLVMTypeOf(yes)))
        return ir_binary(ir, LLVMOr, where, no);
    LLVMValueRef elsewhere = ir_binary(ir, LLVMAnd, LLVMBuildNot(ir->builder, where, ""), no);
    return ir_binary(ir, LLVMOr, ir_binary(ir, LLVMAnd, where, yes), elsewhere);
}

static LLVMValueRef spread_anew(struct masks *masks, LLVMValueRef mask)
{
    struct ir *ir = &masks->kernel->ir;
    if (ir_opcode(mask) == LLVMFreeze) {
        LLVMValueRef full = spread(masks, LLVMGetOperand(mask, 0));
        ir_before(ir, mask);
        return ir_freeze(ir, full);
    }
    if (ir_opcode(mask) == LLVMSelect)
        return spread_select(masks, mask);
    if (is_logic(mask)) {
        LLVMValueRef left = spread(masks, LLVMGetOperand(mask, 0));
        LLVMValueRef right = spread(masks, LLVMGetOperand(mask, 1));
        ir_before(ir, mask);
        return ir_binary(ir, ir_opcode(mask), left, right);
    }
    if (!LLVMIsAConstant(mask))
        ir_after(ir, mask);
    return LLVMBuildSExt(ir->builder, mask, spread_type(masks->kernel, mask), "");
}

static LLVMValueRef spread(struct masks *masks, LLVMValueRef mask)
{
    LLVMValueRef full = map_get(&masks->spread, mask);
    if (!full) {
        full = spread_anew(masks, mask);
        map_put(&masks->kernel->arena, &masks->spread, mask, full);
    }
    return full;
}

static void spread_operands(struct masks *masks, LLVMValueRef user)
{
    struct ir *ir = &masks->kernel->ir;
    if (is_mask(ir, user) && is_logic(user))
        return;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef mask = LLVMGetOperand(user, i);
        if (!is_mask(ir, mask) || !LLVMIsAInstruction(mask) ||
            (!is_logic(mask) && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user)))
            continue;
        LLVMValueRef full = spread(masks, mask);
        ir_before(ir, user);
        LLVMSetOperand(user, i, ir_compare_constant(ir, LLVMIntSLT, full, 0));
    }
}

bool spread_masks(struct kernel *kernel)
{
    if (kernel->target->has_mask_registers)
        return false;
    LLVMValueRef function = kernel->work_group;
    struct ir *ir = &kernel->ir;
    struct masks masks = {.kernel = kernel};
    struct list phis = {0}, users = {0};
    FOR_BODY(instruction, function) {
        if (!LLVMIsAPHINode(instruction)) {
            list_append(&kernel->arena, &users, instruction);
        } else if (is_mask(ir, instruction)) {
            ir_before(ir, instruction);
            map_put(&kernel->arena, &masks.spread, instruction,
                    LLVMBuildPhi(ir->builder, spread_type(kernel, instruction), ""));
            list_append(&kernel->arena, &phis, instruction);
        }
    }
    FOR_EACH(LLVMValueRef, user, users)
        spread_operands(&masks, user);
    FOR_EACH(LLVMValueRef, phi, phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = spread(&masks, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(spread(&masks, phi), &value, &block, 1);
        }
    if (masks.spread.count)
        kernel_run(kernel, function, "adce");
    return masks.spread.count;
}
