/* The forms that a value takes in vector code, and the widening of arithmetic. */
#include "kernels/compiler/backend/widen/natives.h"
#include "kernels/compiler/backend/widen/widen.h"
#include "kernels/compiler/ir/bridge.h"

/* What has members becomes a structure of their vectors. */
LLVMTypeRef widened_type(const struct widener *widener, LLVMTypeRef type)
{
    unsigned count = ir_member_count(type);
    if (!count)
        return LLVMVectorType(type, widener->tile.lanes);
    LLVMTypeRef *members = ARENA_NEW(&widener->kernel->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = widened_type(widener, ir_member_type(type, i));
    return LLVMStructTypeInContext(widener->ir->context, members, count, false);
}

struct widened *widened_of(struct widener *widener, LLVMValueRef value)
{
    return map_ensure(&widener->kernel->arena, &widener->values, value, sizeof(struct widened));
}

LLVMValueRef base_of(struct widener *widener, LLVMValueRef value, unsigned row)
{
    const struct widened *widened = map_get(&widener->values, value);
    if (!widened)
        return value;
    return widened->base[shape_of(widener->shapes, value).rows_differ ? row : 0];
}

LLVMValueRef guard_of(struct widener *widener, LLVMValueRef value)
{
    const struct widened *widened = map_get(&widener->values, value);
    return widened ? widened->guard : NULL;
}

LLVMValueRef ramp(const struct widener *widener, LLVMTypeRef type, int64_t first, int64_t step)
{
    LLVMValueRef lanes[MOST_WIDTH];
    for (unsigned lane = 0; lane < widener->tile.lanes; lane++)
        lanes[lane] = ir_constant(type, first + lane * step);
    return LLVMConstVector(lanes, widener->tile.lanes);
}

static LLVMValueRef broadcast(struct widener *widener, LLVMValueRef scalar)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef type = LLVMTypeOf(scalar);
    if (!ir_member_count(type))
        return ir_splat(ir, scalar, widener->tile.lanes);
    LLVMValueRef result = LLVMGetPoison(widened_type(widener, type));
    for (unsigned i = 0; i < ir_member_count(type); i++)
        result = ir_with_member(ir, result, i, broadcast(widener, ir_member(ir, scalar, i)));
    return result;
}

struct lanes strided_lanes(struct widener *widener, LLVMValueRef value)
{
    struct ir *ir = widener->ir;
    struct shape shape = shape_of(widener->shapes, value);
    struct lanes lanes = {0};
    LLVMValueRef start = NULL;
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef base = base_of(widener, value, p / widener->row_parts);
        int64_t first = (int64_t)(p % widener->row_parts) * widener->tile.lanes * shape.stride;
        if (shape.stride && ir_is_kind(LLVMTypeOf(base), LLVMPointerTypeKind)) {
            lanes.part[p] = ir_offset(ir, base, ramp(widener, ir->i32, first, shape.stride));
            continue;
        }
        if (p == 0 || (shape.rows_differ && p % widener->row_parts == 0))
            start = broadcast(widener, base);
        lanes.part[p] = shape.stride
                            ? ir_binary(ir, LLVMAdd, start,
                                        ramp(widener, LLVMTypeOf(base), first, shape.stride))
                            : start;
    }
    return lanes;
}

struct lanes lanes_of(struct widener *widener, LLVMValueRef value)
{
    return shape_is_exact(shape_of(widener->shapes, value)) ? strided_lanes(widener, value)
                                                            : widened_of(widener, value)->lanes;
}

struct lanes lanes_of_use(struct widener *widener, LLVMUseRef use)
{
    struct ir *ir = widener->ir;
    const struct outside_operand *operand = map_get(&widener->outside_operands, use);
    if (!operand)
        return lanes_of(widener, LLVMGetUsedValue(use));
    unsigned count = widener->tile.lanes;
    int indices[MOST_WIDTH] = {0};
    for (unsigned lane = 0, place = operand->member * count; lane < count; lane++, place++)
        indices[lane] =
            (int)(operand->is_shared ? place / operand->length : place % operand->length);
    struct lanes lanes =
        operand->is_shared ? lanes_of(widener, operand->values[0]) : (struct lanes){0};
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef source = lanes.part[p];
        if (!source)
            source = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(operand->values[0]), operand->length));
        for (unsigned m = 0; !operand->is_shared && m < operand->length; m++)
            source = ir_with_member(ir, source, m,
                                    base_of(widener, operand->values[m], p / widener->row_parts));
        lanes.part[p] = ir_shuffle(ir, source, NULL, indices, count);
    }
    return lanes;
}

void bail_out_unless(struct widener *widener, LLVMValueRef condition)
{
    if (!condition)
        return;
    LLVMBasicBlockRef onward = ir_new_block(widener->ir, "holds");
    ir_branch_likely(widener->ir, condition, onward, widener->bail_out);
    ir_at_end(widener->ir, onward);
}

/* Whether one reciprocal serves many lanes, or many rounds of a loop. */
static bool shares_divisor(const struct widener *widener, LLVMValueRef division)
{
    const struct loop *loop = flow_node(widener->shapes->flow, division)->parent;
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    return shape_is_uniform(shape_of(widener->shapes, divisor)) ||
           (loop->depth && !loop_contains(loop, divisor));
}

/* The reciprocal is enlarged by more than the rounding errors, so that a whole quotient is reached,
 * and by less than one part in any dividend, so that no other reaches the next whole number. */
static LLVMValueRef times_reciprocal(struct ir *ir, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(divisor);
    double excess = ir_bits(ir, ir_element_type(type)) == 64 ? 0x1p-42 : 0x1p-20;
    LLVMValueRef one =
        ir_splat(ir, LLVMConstReal(ir_element_type(type), 1 + excess), LLVMGetVectorSize(type));
    return ir_binary(ir, LLVMFMul, dividend, ir_binary(ir, LLVMFDiv, one, divisor));
}

/* The reciprocal is lessened by more than the rounding errors, so no estimate is too high. The
 * first leaves a quotient below 2^15, and the second one of at most 1. */
static LLVMValueRef divide_longs(struct ir *ir, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMTypeRef type = LLVMTypeOf(dividend),
                real = ir_with_element(type, LLVMDoubleTypeInContext(ir->context));
    LLVMValueRef one =
        ir_splat(ir, LLVMConstReal(ir_element_type(real), 1 - 0x1p-50), LLVMGetVectorSize(type));
    LLVMValueRef reciprocal =
        ir_binary(ir, LLVMFDiv, one, LLVMBuildUIToFP(ir->builder, divisor, real, ""));
    LLVMValueRef quotient = LLVMConstNull(type);
    for (unsigned step = 0; step < 2; step++) {
        LLVMValueRef ratio =
            ir_binary(ir, LLVMFMul, LLVMBuildUIToFP(ir->builder, dividend, real, ""), reciprocal);
        LLVMValueRef estimate = LLVMBuildFPToUI(ir->builder, ratio, type, "");
        quotient = ir_binary(ir, LLVMAdd, quotient, estimate);
        dividend = ir_binary(ir, LLVMSub, dividend, ir_binary(ir, LLVMMul, estimate, divisor));
    }
    return ir_binary(ir, LLVMAdd, quotient,
                     ir_resize(ir, ir_compare(ir, LLVMIntUGE, dividend, divisor), type));
}

static LLVMValueRef divide_signed_longs(struct ir *ir, LLVMValueRef dividend, LLVMValueRef divisor)
{
    LLVMValueRef wraps = ir_constant(ir->i1, false);
    LLVMValueRef size = divide_longs(ir, ir_operation(ir, "llvm.abs", VALUES(dividend, wraps)),
                                     ir_operation(ir, "llvm.abs", VALUES(divisor, wraps)));
    return ir_select(
        ir, ir_compare_constant(ir, LLVMIntSLT, ir_binary(ir, LLVMXor, dividend, divisor), 0),
        LLVMBuildNeg(ir->builder, size, ""), size);
}

static LLVMValueRef divide_words(struct widener *widener, LLVMValueRef division,
                                 LLVMValueRef dividend, LLVMValueRef divisor, bool is_signed)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    LLVMTypeRef real = ir_with_element(type, ir_bits(ir, LLVMTypeOf(division)) > 16
                                                 ? LLVMDoubleTypeInContext(ir->context)
                                                 : LLVMFloatTypeInContext(ir->context));
    LLVMOpcode convert = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef above = LLVMBuildCast(ir->builder, convert, dividend, real, "");
    LLVMValueRef below = LLVMBuildCast(ir->builder, convert, divisor, real, "");
    LLVMValueRef ratio = shares_divisor(widener, division) ? times_reciprocal(ir, above, below)
                                                           : ir_binary(ir, LLVMFDiv, above, below);
    return LLVMBuildCast(ir->builder, is_signed ? LLVMFPToSI : LLVMFPToUI, ratio, type, "");
}

/* CPUs have no vector division for integers, but a floating-point one with enough bits is exact. */
static LLVMValueRef divide(struct widener *widener, LLVMValueRef division, LLVMValueRef dividend,
                           LLVMValueRef divisor, LLVMValueRef active)
{
    struct ir *ir = widener->ir;
    LLVMOpcode opcode = ir_opcode(division);
    LLVMTypeRef type = LLVMTypeOf(dividend);
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetElementType(type));
    if (bits > 32 && (bits != 64 || !widener->kernel->target->converts_longs))
        return ir_binary(ir, opcode, dividend,
                         mask_blend(widener, active, divisor, ir_constant(type, 1)));
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef quotient = bits <= 32
                                ? divide_words(widener, division, dividend, divisor, is_signed)
                            : is_signed ? divide_signed_longs(ir, dividend, divisor)
                                        : divide_longs(ir, dividend, divisor);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return ir_binary(ir, LLVMSub, dividend, ir_binary(ir, LLVMMul, quotient, divisor));
}

static LLVMValueRef call_intrinsic(struct widener *widener, LLVMValueRef call,
                                   LLVMValueRef *operands)
{
    LLVMValueRef result = ir_call(widener->ir, bridge_vector_intrinsic(call, widener->tile.lanes),
                                  operands, ir_operand_count(call));
    if (LLVMCanValueUseFastMathFlags(call) && LLVMCanValueUseFastMathFlags(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
    return result;
}

/* Flags such as nsw stay. They can make an inactive lane poison, which masks are guarded against.
 */
static LLVMValueRef widen_part(struct widener *widener, LLVMValueRef instruction,
                               LLVMValueRef *operands, unsigned part)
{
    struct ir *ir = widener->ir;
    LLVMOpcode opcode = ir_opcode(instruction);
    int64_t member = 0;
    switch (opcode) {
    case LLVMCall:
        return intrinsic_has(instruction, TRAIT_NATIVE)
                   ? native_operation(widener->kernel, instruction, operands)
                   : call_intrinsic(widener, instruction, operands);
    case LLVMExtractElement:
        ir_is_constant(LLVMGetOperand(instruction, 1), &member);
        return LLVMBuildExtractValue(ir->builder, operands[0], member, "");
    case LLVMInsertElement:
        ir_is_constant(LLVMGetOperand(instruction, 2), &member);
        return LLVMBuildInsertValue(ir->builder, operands[0], operands[1], member, "");
    case LLVMSelect:
        if (ir_member_count(LLVMTypeOf(instruction)) && LLVMTypeOf(operands[0]) != ir->i1)
            return mask_blend(widener, operands[0], operands[1], operands[2]);
        break;
    default:
        if (ir_is_division(instruction) && !bridge_is_speculatable(instruction))
            return divide(widener, instruction, operands[0], operands[1], widener->mask.part[part]);
    }
    LLVMValueRef copy = ir_copy(ir, instruction, operands);
    bridge_set_type(copy, widened_type(widener, LLVMTypeOf(instruction)));
    return copy;
}

static bool stays_scalar(const struct widener *widener, LLVMValueRef instruction, unsigned operand)
{
    if (LLVMIsACallInst(instruction))
        return bridge_operand_stays_scalar(instruction, operand);
    return (LLVMIsAGetElementPtrInst(instruction) ||
            (LLVMIsASelectInst(instruction) && !operand)) &&
           shape_is_uniform(shape_of(widener->shapes, LLVMGetOperand(instruction, operand)));
}

static void widen_by_shape(struct widener *widener, LLVMValueRef instruction)
{
    struct shape shape = shape_of(widener->shapes, instruction);
    if (!shape.is_varying)
        widen_strided(widener, instruction);
    if (shape_is_exact(shape))
        return;
    if (!has_vector_form(widener->shapes, instruction)) {
        widen_by_lane(widener, instruction);
        return;
    }
    unsigned count = ir_operand_count(instruction);
    struct lanes *inputs = ARENA_NEW(&widener->kernel->arena, struct lanes, count);
    unsigned joined = joined_parts(widener, LLVMTypeOf(instruction));
    FOR_OPERANDS(operand, instruction)
        joined = joined_parts(widener, LLVMTypeOf(operand)) > 1 ? joined : 1;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!stays_scalar(widener, instruction, i))
            inputs[i] = lanes_of_use(widener, LLVMGetOperandUse(instruction, i));
        else
            for (unsigned p = 0; p < widener->parts; p++)
                inputs[i].part[p] = base_of(widener, operand, 0);
        inputs[i] = join_parts(widener, &inputs[i], joined);
    }
    struct widener whole = joined_widener(widener, joined);
    if (ir_is_division(instruction))
        whole.mask = join_parts(widener, &widener->mask, joined);
    struct lanes result = {0};
    for (unsigned p = 0; p < whole.parts; p++) {
        LLVMValueRef operands[MOST_VECTOR_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++)
            operands[i] = inputs[i].part[p];
        result.part[p] = widen_part(&whole, instruction, operands, p);
    }
    widened_of(widener, instruction)->lanes = split_parts(widener, &result, joined);
}

void widen_instruction(struct widener *widener, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        widen_access(widener, instruction);
    else if (ir_calls(instruction, "llvm.prefetch"))
        widen_prefetch(widener, instruction);
    else if (intrinsic_is(instruction, INTRINSIC_CHECK))
        widen_check(widener, instruction);
    else if (intrinsic_is(instruction, INTRINSIC_LANES_MAY_MEET))
        widen_lanes_may_meet(widener, instruction);
    else if (intrinsic_is(instruction, INTRINSIC_SAME_TRIPS))
        widen_trip_guard(widener, instruction);
    else if (intrinsic_is(instruction, INTRINSIC_YIELD))
        ir_copy(widener->ir, instruction,
                (LLVMValueRef[]){base_of(widener, LLVMGetOperand(instruction, 0), 0)});
    else if (LLVMIsAFenceInst(instruction) || intrinsic_is(instruction, INTRINSIC_LOCKSTEP))
        ir_copy(widener->ir, instruction, NULL);
    else if (combined_atomic(widener->shapes, instruction))
        widen_combined_atomic(widener, instruction);
    else if (intrinsic_has(instruction, TRAIT_SUB_GROUP))
        widen_sub_group_operation(widener, instruction);
    else
        widen_by_shape(widener, instruction);
}
