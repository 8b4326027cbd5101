/* How taints pass through instructions. Those that only move bytes move their taints alike. Any
 * other result is unset as a whole if an operand is, which costs one maximum. */
#include "kernels/compiler/backend/check/unset.h"

#include <string.h>

static unsigned lanes_in(LLVMTypeRef type)
{
    return ir_is_kind(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 0;
}

static unsigned lane_bits(LLVMTypeRef type)
{
    return LLVMGetIntTypeWidth(ir_element_type(type));
}

LLVMTypeRef taint_type(const struct ir *ir, LLVMTypeRef type)
{
    uint64_t bytes = LLVMStoreSizeOfType(ir->layout, ir_element_type(type));
    return ir_with_element(type, ir_integer_type(ir, 8 * (unsigned)bytes));
}

LLVMValueRef repeated_byte(struct ir *ir, LLVMTypeRef type, unsigned byte)
{
    uint64_t words[lane_bits(type) / 64 + 1];
    memset(words, (int)byte, sizeof words);
    LLVMValueRef lane =
        LLVMConstIntOfArbitraryPrecision(ir_element_type(type), COUNT_OF(words), words);
    return lanes_in(type) ? ir_splat(ir, lane, lanes_in(type)) : lane;
}

static LLVMValueRef is_zero(struct ir *ir, LLVMValueRef bits)
{
    return LLVMBuildIsNull(ir->builder, bits, "");
}

/* Unlike a union of bits, the greater of two taints still names an object. Either may be NULL. */
static LLVMValueRef join(struct ir *ir, LLVMValueRef one, LLVMValueRef other)
{
    if (!one || !other || one == other)
        return one ? one : other;
    LLVMTypeRef type =
        LLVMTypeOf(lane_bits(LLVMTypeOf(one)) > lane_bits(LLVMTypeOf(other)) ? one : other);
    return ir_operation(ir, "llvm.umax",
                        VALUES(ir_resize(ir, one, type), ir_resize(ir, other, type)));
}

static LLVMValueRef fit_lanes(struct ir *ir, LLVMValueRef bits, unsigned lanes)
{
    unsigned count = lanes_in(LLVMTypeOf(bits));
    if (count == lanes)
        return bits;
    LLVMValueRef any = count ? NULL : bits;
    for (unsigned i = 0; i < count; i++)
        any = join(ir, any, ir_member(ir, bits, i));
    return lanes ? ir_splat(ir, any, lanes) : any;
}

LLVMValueRef fit_bits(struct ir *ir, LLVMValueRef bits, LLVMTypeRef type)
{
    bits = fit_lanes(ir, bits, lanes_in(type));
    while (lane_bits(LLVMTypeOf(bits)) > lane_bits(type)) {
        unsigned half = (unsigned)round_up(lane_bits(LLVMTypeOf(bits)) / 2, 8);
        LLVMTypeRef narrow = ir_with_element(type, ir_integer_type(ir, half));
        bits = join(ir, ir_resize(ir, bits, narrow),
                    ir_resize(ir, ir_binary_constant(ir, LLVMLShr, bits, half), narrow));
    }
    return ir_resize(ir, bits, type);
}

LLVMValueRef exact_bits(struct ir *ir, struct taint taint, LLVMTypeRef type)
{
    if (!taint.bits || taint.is_exact)
        return taint.bits ? taint.bits : LLVMConstNull(type);
    LLVMValueRef bits = fit_bits(ir, taint.bits, type);
    LLVMValueRef flags = repeated_byte(ir, type, WEFT_TAINT_UNSET | WEFT_TAINT_COMPUTED);
    return ir_select(ir, is_zero(ir, bits), LLVMConstNull(type),
                     ir_binary(ir, LLVMOr, bits, flags));
}

/* One instruction, whose operands have their taints. The builder stands before it. */
struct transfer {
    struct tracker *tracker;
    struct ir *ir;
    LLVMValueRef instruction;
    LLVMTypeRef type; /* of its exact taint */
};

static LLVMValueRef operand(const struct transfer *step, unsigned index)
{
    return LLVMGetOperand(step->instruction, index);
}

static struct taint operand_taint(const struct transfer *step, unsigned index)
{
    return taint_of(step->tracker, operand(step, index));
}

static LLVMValueRef exact_operand(const struct transfer *step, unsigned index)
{
    return exact_bits(step->ir, operand_taint(step, index),
                      taint_type(step->ir, LLVMTypeOf(operand(step, index))));
}

static struct taint exact(LLVMValueRef bits)
{
    return (struct taint){bits, true};
}

static struct taint computed(const struct transfer *step)
{
    LLVMValueRef any = NULL;
    for (unsigned i = 0; i < ir_operand_count(step->instruction); i++) {
        LLVMValueRef bits = operand_taint(step, i).bits;
        if (bits)
            any = join(step->ir, any, fit_lanes(step->ir, bits, lanes_in(step->type)));
    }
    return (struct taint){any, false};
}

/* An operand that is set and has the value `absorbing` decides the result alone. */
static struct taint absorbed(const struct transfer *step, int64_t absorbing)
{
    struct ir *ir = step->ir;
    LLVMValueRef any = NULL;
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef own = operand_taint(step, i).bits, other = operand_taint(step, 1 - i).bits;
        if (!own)
            continue;
        LLVMValueRef decides =
            ir_both(ir, ir_compare_constant(ir, LLVMIntEQ, operand(step, 1 - i), absorbing),
                    other ? is_zero(ir, other) : NULL);
        any = join(ir, any, ir_select(ir, decides, LLVMConstNull(LLVMTypeOf(own)), own));
    }
    return (struct taint){any, false};
}

static struct taint masked(const struct transfer *step)
{
    struct ir *ir = step->ir;
    LLVMValueRef mask = operand(step, 1);
    if (!LLVMIsAConstantInt(mask) || LLVMTypeOf(mask) != step->type)
        return absorbed(step, 0);
    LLVMValueRef kept = LLVMConstNull(step->type), byte = ir_constant(step->type, 0xFF);
    for (unsigned shift = 0; shift < lane_bits(step->type); shift += 8) {
        LLVMValueRef place = ir_binary_constant(ir, LLVMShl, byte, shift);
        if (!LLVMIsNull(ir_binary(ir, LLVMAnd, mask, place)))
            kept = ir_binary(ir, LLVMOr, kept, place);
    }
    return (struct taint){ir_binary(ir, LLVMAnd, exact_operand(step, 0), kept), kept == mask};
}

/* LLVM keeps a small structure in one integer, and puts a member in with a union. */
static struct taint united(const struct transfer *step)
{
    for (unsigned i = 0; i < 2 && LLVMTypeOf(step->instruction) == step->type; i++) {
        LLVMValueRef part = operand(step, i);
        if (LLVMIsAZExtInst(part) || ((ir_opcode(part) == LLVMAnd || ir_opcode(part) == LLVMShl) &&
                                      LLVMIsAConstant(LLVMGetOperand(part, 1))))
            return exact(
                ir_binary(step->ir, LLVMOr, exact_operand(step, 0), exact_operand(step, 1)));
    }
    return absorbed(step, -1);
}

static struct taint shifted(const struct transfer *step)
{
    int64_t distance;
    if (LLVMTypeOf(step->instruction) != step->type ||
        !ir_is_constant(operand(step, 1), &distance) || distance % 8)
        return computed(step);
    return exact(ir_binary_constant(step->ir, ir_opcode(step->instruction), exact_operand(step, 0),
                                    distance));
}

/* A condition does not matter between equal integers, as when a flag that is set is set again. */
static struct taint deciding_taint(const struct transfer *step)
{
    struct ir *ir = step->ir;
    LLVMValueRef bits = operand_taint(step, 0).bits;
    if (!bits)
        return (struct taint){0};
    bits = fit_lanes(ir, bits, lanes_in(step->type));
    if (ir_is_kind(ir_element_type(LLVMTypeOf(step->instruction)), LLVMIntegerTypeKind))
        bits = ir_select(ir, ir_compare(ir, LLVMIntEQ, operand(step, 1), operand(step, 2)),
                         LLVMConstNull(LLVMTypeOf(bits)), bits);
    return (struct taint){bits, false};
}

static struct taint selected(const struct transfer *step)
{
    struct ir *ir = step->ir;
    struct taint condition = deciding_taint(step);
    if (!operand_taint(step, 1).bits && !operand_taint(step, 2).bits)
        return condition;
    LLVMValueRef bits =
        ir_select(ir, operand(step, 0), exact_operand(step, 1), exact_operand(step, 2));
    if (!condition.bits)
        return exact(bits);
    return exact(
        ir_select(ir, is_zero(ir, condition.bits), bits, exact_bits(ir, condition, step->type)));
}

/* A lane that the mask leaves undefined only fills out a vector, and counts as set. */
static struct taint shuffled(const struct transfer *step)
{
    struct ir *ir = step->ir;
    LLVMValueRef sides[] = {exact_operand(step, 0), exact_operand(step, 1)};
    LLVMValueRef bits = LLVMConstNull(step->type);
    unsigned side_lanes = lanes_in(LLVMTypeOf(sides[0]));
    for (unsigned lane = 0; lane < lanes_in(step->type); lane++) {
        unsigned from = (unsigned)LLVMGetMaskValue(step->instruction, lane);
        if (from < 2 * side_lanes)
            bits = ir_with_member(ir, bits, lane,
                                  ir_member(ir, sides[from / side_lanes], from % side_lanes));
    }
    return exact(bits);
}

static struct taint reinterpreted(const struct transfer *step)
{
    struct taint taint = operand_taint(step, 0);
    LLVMTypeRef from = taint_type(step->ir, LLVMTypeOf(operand(step, 0)));
    if (from == step->type)
        return taint;
    if (ir_bits(step->ir, from) != ir_bits(step->ir, step->type))
        return computed(step);
    return exact(ir_bit_cast(step->ir, exact_operand(step, 0), step->type));
}

static struct taint passed_on(const struct transfer *step)
{
    LLVMBuilderRef builder = step->ir->builder;
    switch (ir_opcode(step->instruction)) {
    case LLVMFreeze:
    case LLVMBitCast:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
        return reinterpreted(step);
    case LLVMZExt:
    case LLVMTrunc:
        return exact(ir_resize(step->ir, exact_operand(step, 0), step->type));
    case LLVMExtractElement:
        return exact(
            LLVMBuildExtractElement(builder, exact_operand(step, 0), operand(step, 1), ""));
    case LLVMInsertElement:
        return exact(LLVMBuildInsertElement(builder, exact_operand(step, 0), exact_operand(step, 1),
                                            operand(step, 2), ""));
    case LLVMShuffleVector:
        return shuffled(step);
    case LLVMSelect:
        return selected(step);
    case LLVMShl:
    case LLVMLShr:
        return shifted(step);
    case LLVMAnd:
        return masked(step);
    case LLVMOr:
        return united(step);
    case LLVMMul:
        return absorbed(step, 0);
    default:
        return computed(step);
    }
}

/* A phi's taint gets its operands later, which ends the way round a loop. */
static struct taint make_taint(struct tracker *tracker, LLVMValueRef instruction)
{
    struct ir *ir = tracker->ir;
    struct transfer step = {tracker, ir, instruction, taint_type(ir, LLVMTypeOf(instruction))};
    if (LLVMIsALoadInst(instruction))
        return exact(load_taints(tracker, instruction));
    if (LLVMIsAPHINode(instruction)) {
        list_append(&tracker->kernel->arena, &tracker->open_phis, instruction);
        ir_before(ir, instruction);
        return exact(LLVMBuildPhi(ir->builder, step.type, ""));
    }
    for (unsigned i = 0; i < ir_operand_count(instruction); i++)
        operand_taint(&step, i);
    ir_before(ir, instruction);
    return passed_on(&step);
}

/* Moves the builder if the taint has yet to be made. */
struct taint taint_of(struct tracker *tracker, LLVMValueRef value)
{
    struct taint *taint = map_get(&tracker->taints, value);
    if (taint && !taint->bits)
        *taint = make_taint(tracker, value);
    return taint ? *taint : (struct taint){0};
}

/* A sub-group's shuffle gives another work-item's value, whose taint is not followed. */
static bool passes_taints(LLVMValueRef user)
{
    LLVMTypeRef type = LLVMTypeOf(user);
    return !ir_is_kind(type, LLVMVoidTypeKind) && !is_aggregate(type) &&
           ir_address_operand(user) < 0 && !intrinsic_is(user, INTRINSIC_SUB_GROUP_SHUFFLE);
}

static void add_value(struct tracker *tracker, struct list *values, LLVMValueRef value)
{
    struct arena *arena = &tracker->kernel->arena;
    if (map_get(&tracker->taints, value) || !LLVMGetFirstUse(value))
        return;
    map_put(arena, &tracker->taints, value, ARENA_NEW(arena, struct taint, 1));
    list_append(arena, values, value);
}

void follow_taints(struct tracker *tracker)
{
    struct ir *ir = tracker->ir;
    struct list values = {0};
    FOR_EACH(LLVMValueRef, instruction, tracker->program)
        if (LLVMIsALoadInst(instruction) && reads_taints(tracker, instruction))
            add_value(tracker, &values, instruction);
    FOR_EACH(LLVMValueRef, value, values)
        FOR_USERS(user, value)
            if (passes_taints(user))
                add_value(tracker, &values, user);
    /* The program's order keeps the recursion shallow. */
    FOR_EACH(LLVMValueRef, instruction, tracker->program)
        taint_of(tracker, instruction);
    FOR_EACH(LLVMValueRef, value, values)
        taint_of(tracker, value);
    FOR_EACH(LLVMValueRef, phi, tracker->open_phis) {
        LLVMValueRef merged = taint_of(tracker, phi).bits;
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            LLVMValueRef bits = NULL;
            for (unsigned j = 0; j < i; j++) /* a switch may come by several edges */
                bits =
                    LLVMGetIncomingBlock(phi, j) == from ? LLVMGetIncomingValue(merged, j) : bits;
            ir_before(ir, LLVMGetBasicBlockTerminator(from));
            if (!bits)
                bits = exact_bits(ir, taint_of(tracker, LLVMGetIncomingValue(phi, i)),
                                  LLVMTypeOf(merged));
            LLVMAddIncoming(merged, &bits, &from, 1);
        }
    }
}
