/* Operations on masks: see widen.h. */
#include "kernels/compiler/backend/widen/widen.h"

struct lanes mask_constant(const struct widener *widener, bool on)
{
    struct lanes mask = {0};
    for (unsigned p = 0; p < widener->parts; p++)
        mask.part[p] = ir_constant(widened_type(widener, widener->ir->i1), on);
    return mask;
}

static bool part_is_full(LLVMValueRef part)
{
    return part == LLVMConstAllOnes(LLVMTypeOf(part));
}

bool mask_is_full(const struct lanes *mask)
{
    for (unsigned p = 0; p < MOST_PARTS && mask->part[p]; p++)
        if (!part_is_full(mask->part[p]))
            return false;
    return true;
}

LLVMValueRef mask_blend(struct widener *widener, LLVMValueRef part, LLVMValueRef on,
                        LLVMValueRef off)
{
    struct ir *ir = widener->ir;
    if (part_is_full(part))
        return on;
    if (ir_is_kind(LLVMTypeOf(on), LLVMVectorTypeKind))
        return ir_select(ir, part, on, off);
    LLVMValueRef result = on;
    for (unsigned i = 0; i < ir_member_count(LLVMTypeOf(on)); i++)
        result = ir_with_member(
            ir, result, i, mask_blend(widener, part, ir_member(ir, on, i), ir_member(ir, off, i)));
    return result;
}

struct lanes mask_where(struct widener *widener, const struct lanes *condition, bool wanted)
{
    struct ir *ir = widener->ir;
    struct lanes mask = {0};
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef holds = ir_freeze(ir, condition->part[p]);
        if (!wanted)
            holds = LLVMBuildNot(ir->builder, holds, "");
        LLVMValueRef active = widener->mask.part[p];
        mask.part[p] = part_is_full(active) ? holds : ir_binary(ir, LLVMAnd, active, holds);
    }
    return mask;
}

LLVMValueRef mask_part_bits(struct widener *widener, LLVMValueRef part, LLVMTypeRef type)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef bits = ir_integer_type(ir, widener->tile.lanes);
    return ir_resize(ir, ir_bit_cast(ir, part, bits), type);
}

static LLVMValueRef fold(struct ir *ir, LLVMOpcode opcode, const LLVMValueRef *parts,
                         unsigned count)
{
    if (count == 1)
        return parts[0];
    LLVMValueRef low = fold(ir, opcode, parts, count / 2);
    return ir_binary(ir, opcode, low, fold(ir, opcode, parts + count / 2, count - count / 2));
}

static LLVMValueRef test(struct widener *widener, const LLVMValueRef *parts, unsigned count,
                         bool all)
{
    struct ir *ir = widener->ir;
    LLVMValueRef bits = mask_part_bits(widener, fold(ir, all ? LLVMAnd : LLVMOr, parts, count),
                                       ir_integer_type(ir, widener->tile.lanes));
    return ir_compare_constant(ir, all ? LLVMIntEQ : LLVMIntNE, bits, all ? -1 : 0);
}

LLVMValueRef mask_any(struct widener *widener, const struct lanes *mask)
{
    return test(widener, mask->part, widener->parts, false);
}

LLVMValueRef mask_any_in_row(struct widener *widener, const struct lanes *mask, unsigned row)
{
    return test(widener, &mask->part[(size_t)row * widener->row_parts], widener->row_parts, false);
}

LLVMValueRef mask_all(struct widener *widener, const struct lanes *mask)
{
    return test(widener, mask->part, widener->parts, true);
}

LLVMValueRef mask_bits(struct widener *widener, const struct lanes *mask)
{
    struct ir *ir = widener->ir;
    LLVMTypeRef type = ir_integer_type(ir, round_up(tile_width(widener->tile), 64));
    LLVMValueRef bits[MOST_PARTS] = {0};
    for (unsigned p = 0; p < widener->parts; p++)
        bits[p] = ir_binary_constant(
            ir, LLVMShl,
            part_is_full(mask->part[p])
                ? LLVMConstInt(type, UINT64_MAX >> (64 - widener->tile.lanes), false)
                : mask_part_bits(widener, mask->part[p], type),
            (int64_t)p * widener->tile.lanes);
    return fold(ir, LLVMOr, bits, widener->parts);
}

LLVMValueRef end_lane(struct ir *ir, LLVMValueRef bits, bool is_last)
{
    LLVMValueRef zeros = ir_operation(ir, is_last ? "llvm.ctlz" : "llvm.cttz",
                                      VALUES(bits, ir_constant(ir->i1, true)));
    return ir_binary_constant(ir, LLVMXor, ir_resize(ir, zeros, ir->i64),
                              is_last ? ir_bits(ir, LLVMTypeOf(bits)) - 1 : 0);
}
