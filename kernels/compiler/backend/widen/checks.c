/* Widens a check (check.h). A strided index is tested at the ends of its rows, in scalar code. Only
 * if that fails are the lanes looked at, and the first active one that fails is reported. */
#include "kernels/compiler/backend/widen/widen.h"

/* Takes `values[index]` where `index` is an i32 below `count`. */
static LLVMValueRef pick(struct ir *ir, const LLVMValueRef *values, unsigned count,
                         LLVMValueRef index)
{
    LLVMValueRef value = values[0];
    for (unsigned i = 1; i < count; i++)
        value = ir_select(ir, ir_compare_constant(ir, LLVMIntEQ, index, i), values[i], value);
    return value;
}

static LLVMValueRef value_in_lane(struct widener *widener, LLVMValueRef value, LLVMValueRef lane)
{
    struct ir *ir = widener->ir;
    struct shape shape = shape_of(widener->shapes, value);
    struct tile tile = widener->tile;
    if (shape_is_uniform(shape))
        return base_of(widener, value, 0);
    if (!shape_is_exact(shape) || !ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind)) {
        struct lanes lanes = lanes_of(widener, value);
        return LLVMBuildExtractElement(ir->builder,
                                       pick(ir, lanes.part, widener->parts,
                                            ir_binary_constant(ir, LLVMUDiv, lane, tile.lanes)),
                                       ir_binary_constant(ir, LLVMURem, lane, tile.lanes), "");
    }
    LLVMValueRef base =
        pick(ir, widened_of(widener, value)->base, shape.rows_differ ? tile.rows : 1,
             ir_binary_constant(ir, LLVMUDiv, lane, tile.columns));
    LLVMValueRef column =
        ir_resize(ir, ir_binary_constant(ir, LLVMURem, lane, tile.columns), LLVMTypeOf(value));
    return ir_binary(ir, LLVMAdd, base, ir_binary_constant(ir, LLVMMul, column, shape.stride));
}

static void leave_if(struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef done)
{
    LLVMBasicBlockRef onward = ir_new_block(ir, "suspect");
    ir_branch_likely(ir, condition, done, onward);
    ir_at_end(ir, onward);
}

void widen_check(struct widener *widener, LLVMValueRef call)
{
    struct ir *ir = widener->ir;
    LLVMValueRef condition = LLVMGetOperand(call, 0);
    struct shape shape = shape_of(widener->shapes, condition);
    LLVMBasicBlockRef done = ir_new_block(ir, "checked");
    if (!shape.is_varying) {
        LLVMValueRef holds = guard_of(widener, condition);
        for (unsigned row = 0; row < (shape.rows_differ ? widener->tile.rows : 1); row++)
            holds = ir_both(ir, holds, ir_freeze(ir, base_of(widener, condition, row)));
        leave_if(ir, holds, done);
    }
    struct lanes lanes = lanes_of(widener, condition);
    struct lanes failed = mask_where(widener, &lanes, false);
    leave_if(ir, LLVMBuildNot(ir->builder, mask_any(widener, &failed), ""), done);

    LLVMValueRef lane = ir_resize(ir, end_lane(ir, mask_bits(widener, &failed), false), ir->i32);
    unsigned count = ir_operand_count(call);
    LLVMValueRef *operands = ARENA_NEW(&widener->kernel->arena, LLVMValueRef, count);
    operands[0] = ir_constant(ir->i1, false);
    for (unsigned i = 1; i < count; i++)
        operands[i] = value_in_lane(widener, LLVMGetOperand(call, i), lane);
    ir_copy(ir, call, operands);
    ir_go_on(ir, done);
}

/* Strided offsets lie apart if each row starts past the end of the one before. */
void widen_lanes_may_meet(struct widener *widener, LLVMValueRef call)
{
    struct ir *ir = widener->ir;
    LLVMValueRef offset = LLVMGetOperand(call, 0);
    struct shape shape = shape_of(widener->shapes, offset);
    bool is_strided =
        !shape.is_varying && shape.stride >= LLVMConstIntGetSExtValue(LLVMGetOperand(call, 1));
    LLVMValueRef apart = ir_constant(ir->i1, is_strided);
    for (unsigned row = 1; is_strided && row < widener->tile.rows; row++) {
        LLVMValueRef step = ir_binary(ir, LLVMSub, base_of(widener, offset, row),
                                      base_of(widener, offset, row - 1));
        apart = ir_both(
            ir, apart,
            ir_compare_constant(ir, LLVMIntSGE, step, shape.stride * widener->tile.columns));
    }
    if (is_strided)
        apart = ir_freeze(ir, ir_both(ir, apart, guard_of(widener, offset)));
    for (unsigned p = 0; p < widener->parts; p++)
        widened_of(widener, call)->lanes.part[p] =
            ir_splat(ir, LLVMBuildNot(ir->builder, apart, ""), widener->tile.lanes);
}
