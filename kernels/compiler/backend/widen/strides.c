/* Computes the bases of a strided value, and the guard that its rule (shapes.h) calls for. A guard
 * looks at the first and the last lane of each row, whether or not they are active. */
#include "kernels/compiler/backend/widen/widen.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

/* One row of one instruction. */
struct row {
    struct widener *widener;
    LLVMValueRef instruction;
    struct stride stride;
    LLVMValueRef *first; /* the operands in the first lane */
    LLVMValueRef guard;
};

static int64_t operand_stride(const struct row *row, unsigned operand)
{
    return shape_of(row->widener->shapes, LLVMGetOperand(row->instruction, operand)).stride;
}

static LLVMValueRef last_of(const struct row *row, unsigned operand)
{
    return ir_binary_constant(row->widener->ir, LLVMAdd, row->first[operand],
                              operand_stride(row, operand) * (row->widener->tile.columns - 1));
}

/* A row with no lane on may have a poison base, which must not hide another row's failure. */
static void require(struct row *row, LLVMIntPredicate predicate, LLVMValueRef left,
                    LLVMValueRef right)
{
    struct ir *ir = row->widener->ir;
    LLVMValueRef holds = ir_freeze(ir, ir_compare(ir, predicate, left, right));
    row->guard = ir_both(ir, row->guard, holds);
}

static void require_no_wrap(struct row *row, unsigned operand, bool is_signed)
{
    LLVMValueRef first = row->first[operand];
    int64_t stride = operand_stride(row, operand);
    if (!stride)
        return;
    uint64_t least = is_signed ? UINT64_C(1) << (LLVMGetIntTypeWidth(LLVMTypeOf(first)) - 1) : 0;
    uint64_t span = (uint64_t)(stride * (row->widener->tile.columns - 1));
    LLVMIntPredicate below = is_signed ? LLVMIntSLT : LLVMIntULT;
    LLVMIntPredicate from = is_signed ? LLVMIntSGE : LLVMIntUGE;
    require(row, stride > 0 ? below : from, first,
            ir_constant(LLVMTypeOf(first), (int64_t)(least - span)));
}

/* The instruction's promises hold for active lanes only. */
static LLVMValueRef apply(const struct row *row, const LLVMValueRef *operands)
{
    struct ir *ir = row->widener->ir;
    if (ir_opcode(row->instruction) == LLVMOr && LLVMGetIsDisjoint(row->instruction))
        return ir_binary(ir, LLVMAdd, operands[0], operands[1]);
    LLVMValueRef copy = ir_copy(ir, row->instruction, operands);
    for (unsigned i = 0; i < ir_operand_count(copy); i++)
        if (!shape_is_uniform(shape_of(row->widener->shapes, LLVMGetOperand(row->instruction, i))))
            bridge_drop_poison_flags(copy);
    return copy;
}

static LLVMValueRef compare(struct row *row)
{
    struct ir *ir = row->widener->ir;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(row->instruction);
    LLVMValueRef result = apply(row, row->first);
    if (predicate != LLVMIntEQ && predicate != LLVMIntNE) {
        require_no_wrap(row, 0, predicate >= LLVMIntSGT);
        require_no_wrap(row, 1, predicate >= LLVMIntSGT);
        require(row, LLVMIntEQ, result,
                apply(row, (LLVMValueRef[]){last_of(row, 0), last_of(row, 1)}));
        return result;
    }
    /* The difference must not reach 0, which is to say that one less than it does not wrap. */
    int64_t stride = operand_stride(row, 0) - operand_stride(row, 1);
    if (!stride)
        return result;
    LLVMValueRef difference = ir_binary(ir, LLVMSub, row->first[0], row->first[1]);
    int64_t span = stride * (row->widener->tile.columns - 1);
    LLVMValueRef lowest = ir_binary_constant(ir, LLVMAdd, difference, (stride > 0 ? 0 : span) - 1);
    require(row, LLVMIntULT, lowest,
            ir_constant(LLVMTypeOf(lowest), -(stride > 0 ? span : -span) - 1));
    return ir_constant(ir->i1, predicate == LLVMIntNE);
}

static LLVMValueRef clamp(struct row *row)
{
    unsigned carrier = row->stride.carrier;
    bool is_signed = ir_calls(row->instruction, "llvm.s");
    bool is_maximum = strstr(ir_callee_name(row->instruction), "max");
    LLVMValueRef extreme =
        is_maximum == (row->stride.stride > 0) ? row->first[carrier] : last_of(row, carrier);
    LLVMIntPredicate predicate =
        is_maximum ? (is_signed ? LLVMIntSGE : LLVMIntUGE) : (is_signed ? LLVMIntSLE : LLVMIntULE);
    require_no_wrap(row, carrier, is_signed);
    require(row, predicate, extreme, row->first[1 - carrier]);
    return row->first[carrier];
}

/* A signed division is taken for an unsigned one, which cannot trap, where the two agree. */
static LLVMValueRef divide(struct row *row)
{
    struct ir *ir = row->widener->ir;
    LLVMOpcode opcode = ir_opcode(row->instruction);
    LLVMValueRef dividend = row->first[0], divisor = row->first[1];
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    if (is_signed) {
        LLVMValueRef signs =
            ir_binary(ir, LLVMOr, ir_binary(ir, LLVMOr, dividend, last_of(row, 0)), divisor);
        require(row, LLVMIntSGE, signs, LLVMConstNull(LLVMTypeOf(signs)));
    } else {
        require_no_wrap(row, 0, opcode == LLVMAShr);
    }
    LLVMOpcode quotient = ir_is_division(row->instruction) ? LLVMUDiv : opcode;
    LLVMValueRef result = ir_binary(ir, quotient, dividend, divisor);
    if (row->stride.rule != RULE_SCALE)
        require(row, LLVMIntEQ, result, ir_binary(ir, quotient, last_of(row, 0), divisor));
    if (row->stride.rule != RULE_REMAINDER)
        return result;
    return ir_binary(ir, LLVMSub, dividend, ir_binary(ir, LLVMMul, result, divisor));
}

/* Between the ends of a row, no bit changes above the highest in which they differ, nor below the
 * lowest of the stride. */
static LLVMValueRef combine_bits(struct row *row)
{
    struct ir *ir = row->widener->ir;
    unsigned carrier = row->stride.carrier;
    int64_t stride = operand_stride(row, carrier);
    LLVMValueRef ends = ir_binary(ir, LLVMXor, row->first[carrier], last_of(row, carrier));
    LLVMValueRef zeros = ir_operation(ir, "llvm.ctlz", VALUES(ends, ir_constant(ir->i1, true)));
    LLVMValueRef below = ir_binary(ir, LLVMLShr, LLVMConstAllOnes(LLVMTypeOf(ends)), zeros);
    LLVMValueRef changing = ir_binary_constant(ir, LLVMAnd, below, -(stride & -stride));
    bool needs_ones = row->stride.rule ==
                      (ir_opcode(row->instruction) == LLVMAnd ? RULE_KEEP_BITS : RULE_FLIP_BITS);
    require(row, LLVMIntEQ, ir_binary(ir, LLVMAnd, row->first[1 - carrier], changing),
            needs_ones ? changing : LLVMConstNull(LLVMTypeOf(ends)));
    return apply(row, row->first);
}

static LLVMValueRef base_of_row(struct row *row)
{
    switch (row->stride.rule) {
    case RULE_EXTEND:
        require_no_wrap(row, 0, ir_opcode(row->instruction) == LLVMSExt);
        return apply(row, row->first);
    case RULE_COMPARE:
        return compare(row);
    case RULE_CLAMP:
        return clamp(row);
    case RULE_SELECT:
        require(row, LLVMIntEQ, row->first[0],
                ir_constant(row->widener->ir->i1, row->stride.carrier == 1));
        return row->first[row->stride.carrier];
    case RULE_SCALE:
    case RULE_QUOTIENT:
    case RULE_REMAINDER:
        return divide(row);
    case RULE_KEEP_BITS:
    case RULE_FLIP_BITS:
    case RULE_DROP_BITS:
        return combine_bits(row);
    default:
        return apply(row, row->first);
    }
}

void widen_strided(struct widener *widener, LLVMValueRef instruction)
{
    unsigned count = ir_operand_count(instruction);
    struct row row = {.widener = widener,
                      .instruction = instruction,
                      .stride = stride_of(widener->shapes, instruction),
                      .first = ARENA_NEW(&widener->kernel->arena, LLVMValueRef, count)};
    for (unsigned i = 0; i < count; i++)
        row.guard =
            ir_both(widener->ir, row.guard, guard_of(widener, LLVMGetOperand(instruction, i)));
    struct widened *result = widened_of(widener, instruction);
    unsigned rows = shape_of(widener->shapes, instruction).rows_differ ? widener->tile.rows : 1;
    for (unsigned r = 0; r < rows; r++) {
        for (unsigned i = 0; i < count; i++)
            row.first[i] = base_of(widener, LLVMGetOperand(instruction, i), r);
        result->base[r] = base_of_row(&row);
    }
    result->guard = row.guard;
}

/* The lanes all stop in the same round if none goes on, or else if no multiple of the step, counted
 * back from the end, falls among them. Nothing may come near to wrapping around. */
void widen_trip_guard(struct widener *widener, LLVMValueRef guard)
{
    struct ir *ir = widener->ir;
    if (!shapes_bail_out_at(widener->shapes, guard))
        return;
    LLVMValueRef first = LLVMGetOperand(guard, 0);
    struct shape shape = shape_of(widener->shapes, first);
    LLVMValueRef least = base_of(widener, first, 0), most = least;
    for (unsigned row = 1; shape.rows_differ && row < widener->tile.rows; row++) {
        least = ir_operation(ir, "llvm.smin", VALUES(least, base_of(widener, first, row)));
        most = ir_operation(ir, "llvm.smax", VALUES(most, base_of(widener, first, row)));
    }
    least = ir_freeze(ir, least);
    most = ir_binary_constant(ir, LLVMAdd, ir_freeze(ir, most),
                              shape.stride * (widener->tile.columns - 1));
    LLVMValueRef step = base_of(widener, LLVMGetOperand(guard, 1), 0);
    LLVMValueRef end = base_of(widener, LLVMGetOperand(guard, 2), 0);
    LLVMValueRef signs = ir_binary(ir, LLVMOr, least, most);
    LLVMValueRef others[] = {end, ir_binary_constant(ir, LLVMAdd, step, -1),
                             ir_binary(ir, LLVMAdd, end, step)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        signs = ir_binary(ir, LLVMOr, signs, others[i]);
    bail_out_unless(widener, ir_both(ir, guard_of(widener, first),
                                     ir_compare_constant(ir, LLVMIntSGE, signs, 0)));

    LLVMBasicBlockRef repeats = ir_new_block(ir, "repeats"),
                      agreed = ir_new_block(ir, "same_trips");
    LLVMBuildCondBr(ir->builder, ir_compare(ir, LLVMIntSLT, least, end), repeats, agreed);
    ir_at_end(ir, repeats);
    LLVMValueRef room =
        ir_binary(ir, LLVMURem,
                  ir_binary(ir, LLVMSub, ir_binary_constant(ir, LLVMAdd, end, -1), least), step);
    LLVMValueRef spread = ir_binary(ir, LLVMSub, most, least);
    bail_out_unless(widener, ir_compare(ir, LLVMIntULE, spread, room));
    ir_go_on(ir, agreed);
}

/* A guard is a quick test of whole rows. Where it fails, the lanes that broke it may all be off. */
LLVMValueRef address_guard(struct widener *widener, LLVMValueRef pointer)
{
    struct ir *ir = widener->ir;
    LLVMValueRef guard = guard_of(widener, pointer);
    if (!guard || node_has_all_lanes(widener->shapes, widener->node))
        return guard;
    LLVMBasicBlockRef blocks[] = {ir_here(ir), ir_new_block(ir, "active_lanes")};
    LLVMBasicBlockRef done = ir_new_block(ir, "guarded");
    ir_branch_likely(ir, guard, done, blocks[1]);
    ir_at_end(ir, blocks[1]);
    LLVMValueRef value = varying_part(widener, pointer);
    struct lanes differs = lanes_of(widener, value), expected = strided_lanes(widener, value);
    for (unsigned p = 0; p < widener->parts; p++)
        differs.part[p] = ir_compare(ir, LLVMIntNE, differs.part[p], expected.part[p]);
    differs = mask_where(widener, &differs, true);
    LLVMValueRef holds = LLVMBuildNot(ir->builder, mask_any(widener, &differs), "");
    ir_go_on(ir, done);
    return ir_phi(ir, done, ir_constant(ir->i1, true), blocks[0], holds, blocks[1]);
}
