/* What has no vector form (atomics, calls, printf) runs in a loop over the active lanes, in order.
 * Its operands and its result pass through arrays on the stack. */
#include "kernels/compiler/backend/widen/widen.h"

enum { MOST_LANE_BYTES = 16 };

/* A value's lanes in memory: an array for a scalar, or one such for each member. */
struct spread {
    LLVMTypeRef type;
    LLVMValueRef array;
    struct spread *members;
};

/* An array of odd-sized integers is not laid out like their vector. */
static LLVMTypeRef stored_type(const struct ir *ir, LLVMTypeRef type)
{
    return ir_is_kind(type, LLVMIntegerTypeKind) ? ir_integer_type(ir, 8 * ir_bytes(ir, type))
                                                 : type;
}

static struct spread reserve(struct widener *widener, LLVMTypeRef type)
{
    struct arena *arena = &widener->kernel->arena;
    struct spread spread = {.type = type};
    if (ir_member_count(type)) {
        spread.members = ARENA_NEW(arena, struct spread, ir_member_count(type));
        for (unsigned i = 0; i < ir_member_count(type); i++)
            spread.members[i] = reserve(widener, ir_member_type(type, i));
        return spread;
    }
    if (ir_bytes(widener->ir, type) > MOST_LANE_BYTES)
        kernel_fail(widener->kernel, "an integer of more than 128 bits cannot be vectorized");
    if (widener->scratch_taken == widener->scratch.count) {
        uint64_t bytes = (uint64_t)MOST_LANE_BYTES * tile_width(widener->tile);
        LLVMValueRef array = ir_variable(widener->ir, LLVMArrayType2(widener->ir->i8, bytes));
        LLVMSetAlignment(array, widener->kernel->target->vector_bits / 8);
        list_append(arena, &widener->scratch, array);
    }
    spread.array = widener->scratch.items[widener->scratch_taken++];
    return spread;
}

static LLVMTypeRef moved_type(const struct widener *widener, LLVMTypeRef type, bool whole_part)
{
    return whole_part ? widened_type(widener, type) : type;
}

static LLVMValueRef address_of(struct ir *ir, const struct spread *spread, LLVMValueRef lane)
{
    return LLVMBuildGEP2(ir->builder, stored_type(ir, spread->type), spread->array, &lane, 1, "");
}

/* Writes one lane's value or, from that lane on, a whole part. */
static void put(struct widener *widener, const struct spread *spread, LLVMValueRef lane,
                LLVMValueRef value, bool whole_part)
{
    struct ir *ir = widener->ir;
    for (unsigned i = 0; i < ir_member_count(spread->type); i++)
        put(widener, &spread->members[i], lane, ir_member(ir, value, i), whole_part);
    if (spread->array) {
        LLVMTypeRef stored = moved_type(widener, stored_type(ir, spread->type), whole_part);
        ir_store(ir, ir_resize(ir, value, stored), address_of(ir, spread, lane), 1);
    }
}

static LLVMValueRef get(struct widener *widener, const struct spread *spread, LLVMValueRef lane,
                        bool whole_part)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef type = moved_type(widener, spread->type, whole_part);
    if (spread->array) {
        LLVMTypeRef stored = moved_type(widener, stored_type(ir, spread->type), whole_part);
        return ir_resize(ir, ir_load(ir, stored, address_of(ir, spread, lane), 1), type);
    }
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < ir_member_count(spread->type); i++)
        value = ir_with_member(ir, value, i, get(widener, &spread->members[i], lane, whole_part));
    return value;
}

static LLVMValueRef first_lane(const struct widener *widener, unsigned part)
{
    return ir_constant(widener->ir->i64, (int64_t)part * widener->tile.lanes);
}

static struct spread spread_out(struct widener *widener, LLVMValueRef value)
{
    struct spread spread = reserve(widener, LLVMTypeOf(value));
    struct lanes lanes = lanes_of(widener, value);
    for (unsigned p = 0; p < widener->parts; p++)
        put(widener, &spread, first_lane(widener, p), lanes.part[p], true);
    return spread;
}

LLVMValueRef last_active_lane(struct widener *widener, LLVMValueRef value)
{
    struct ir *ir = widener->ir;
    if (mask_is_full(&widener->mask))
        return ir_member(ir, lanes_of(widener, value).part[widener->parts - 1],
                         widener->tile.lanes - 1);
    widener->scratch_taken = 0;
    struct spread spread = spread_out(widener, value);
    return get(widener, &spread, end_lane(ir, mask_bits(widener, &widener->mask), true), false);
}

void widen_by_lane(struct widener *widener, LLVMValueRef instruction)
{
    struct ir *ir = widener->ir;
    widener->scratch_taken = 0;
    unsigned count = LLVMGetNumOperands(instruction); /* with a call's callee */
    struct spread *inputs = ARENA_NEW(&widener->kernel->arena, struct spread, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (!shape_is_uniform(shape_of(widener->shapes, operand)))
            inputs[i] = spread_out(widener, varying_part(widener, operand));
    }
    bool has_result = LLVMGetFirstUse(instruction);
    struct spread result =
        has_result ? reserve(widener, LLVMTypeOf(instruction)) : (struct spread){0};

    LLVMValueRef bits = mask_bits(widener, &widener->mask),
                 pending = ir_variable(ir, LLVMTypeOf(bits));
    ir_set(ir, pending, bits);
    LLVMBasicBlockRef body = ir_new_block(ir, "lane"), done = ir_new_block(ir, "lanes_done");
    ir_go_on(ir, body);
    bits = ir_get(ir, pending);
    LLVMValueRef lane = end_lane(ir, bits, false);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMSetOperand(copy, i,
                       inputs[i].type ? with_varying_part(widener, operand,
                                                          get(widener, &inputs[i], lane, false))
                                      : base_of(widener, operand, 0));
    }
    LLVMInsertIntoBuilder(ir->builder, copy);
    if (has_result)
        put(widener, &result, lane, copy, false);
    bits = ir_binary(ir, LLVMAnd, bits, ir_binary_constant(ir, LLVMAdd, bits, -1));
    ir_set(ir, pending, bits);
    LLVMBuildCondBr(ir->builder, ir_compare_constant(ir, LLVMIntNE, bits, 0), body, done);

    ir_at_end(ir, done);
    for (unsigned p = 0; has_result && p < widener->parts; p++)
        widened_of(widener, instruction)->lanes.part[p] =
            get(widener, &result, first_lane(widener, p), true);
}
