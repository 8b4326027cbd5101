/* Addresses that differ from lane to lane, and the CPU's own instructions for reaching them. */
#include "kernels/compiler/backend/analysis/patterns.h"
#include "kernels/compiler/backend/widen/widen.h"

/* If an integer is a value from outside the current loop, changed only by uniform ones, the index
 * of the operand that leads to it; otherwise -1. */
static int invariant_operand(const struct widener *widener, LLVMValueRef value, unsigned depth)
{
    const struct flow *flow = widener->shapes->flow;
    LLVMOpcode opcode = ir_opcode(value);
    if (!depth || (opcode != LLVMAdd && opcode != LLVMMul) ||
        !flow_node(flow, value)->parent->depth)
        return -1;
    int varying = shape_is_uniform(shape_of(widener->shapes, LLVMGetOperand(value, 0)));
    LLVMValueRef inner = LLVMGetOperand(value, varying);
    bool leads_out = !loop_contains(flow_node(flow, value)->parent, inner) ||
                     invariant_operand(widener, inner, depth - 1) >= 0;
    return leads_out &&
                   shape_is_uniform(shape_of(widener->shapes, LLVMGetOperand(value, 1 - varying)))
               ? varying
               : -1;
}

/* Taking a lane out of a vector is slow, so it is left outside the loop where it can be. */
static LLVMValueRef one_lane(struct widener *widener, LLVMValueRef value, unsigned lane)
{
    unsigned lanes = widener->tile.lanes;
    int varying = invariant_operand(widener, value, 4);
    if (varying < 0)
        return ir_member(widener->ir, lanes_of(widener, value).part[lane / lanes], lane % lanes);
    return ir_binary(widener->ir, ir_opcode(value),
                     one_lane(widener, LLVMGetOperand(value, varying), lane),
                     base_of(widener, LLVMGetOperand(value, 1 - varying), 0));
}

LLVMValueRef varying_part(const struct widener *widener, LLVMValueRef pointer)
{
    return is_narrow_address(widener->shapes, pointer) ? LLVMGetOperand(pointer, 1) : pointer;
}

LLVMValueRef with_varying_part(struct widener *widener, LLVMValueRef pointer, LLVMValueRef part)
{
    if (!is_narrow_address(widener->shapes, pointer))
        return part;
    return ir_offset(widener->ir, base_of(widener, LLVMGetOperand(pointer, 0), 0), part);
}

LLVMValueRef lane_address(struct widener *widener, LLVMValueRef pointer, unsigned lane)
{
    return with_varying_part(widener, pointer,
                             one_lane(widener, varying_part(widener, pointer), lane));
}

LLVMValueRef move_masked(struct widener *widener, const struct access *access, LLVMTypeRef type,
                         LLVMValueRef address, LLVMValueRef value, LLVMValueRef mask)
{
    struct ir *ir = widener->ir;
    bool is_scattered = ir_is_kind(LLVMTypeOf(address), LLVMVectorTypeKind);
    LLVMValueRef call =
        value ? ir_intrinsic(ir, is_scattered ? "llvm.masked.scatter" : "llvm.masked.store",
                             TYPES(type, LLVMTypeOf(address)), VALUES(value, address, mask))
              : ir_intrinsic(ir, is_scattered ? "llvm.masked.gather" : "llvm.masked.load",
                             TYPES(type, LLVMTypeOf(address)),
                             VALUES(address, mask, LLVMConstNull(type)));
    ir_set_attribute(call, value ? 2 : 1, "align", 1);
    for (size_t i = 0; i < 2; i++) {
        unsigned kind = ir_metadata_kind(ir, i ? "alias.scope" : "noalias");
        LLVMSetMetadata(call, kind, LLVMGetMetadata(access->leader, kind));
    }
    return call;
}

LLVMValueRef element_of_words(struct widener *widener, const struct access *access,
                              LLVMValueRef words, LLVMValueRef offsets)
{
    struct ir *ir = widener->ir;
    if (access->bytes < sizeof(uint32_t)) {
        LLVMValueRef shifts =
            ir_binary_constant(ir, LLVMShl, ir_binary_constant(ir, LLVMAnd, offsets, 3), 3);
        words = ir_resize(ir, ir_binary(ir, LLVMLShr, words, shifts),
                          widened_type(widener, ir_integer_type(ir, 8 * access->bytes)));
    }
    return ir_bit_cast(ir, words, widened_type(widener, LLVMTypeOf(access->leader)));
}

/* The aligned word around a byte is on the same page, and words can be gathered. */
static LLVMValueRef gather_from_words(struct widener *widener, const struct access *access,
                                      LLVMValueRef base, LLVMValueRef offsets, LLVMValueRef mask)
{
    struct ir *ir = widener->ir;
    LLVMValueRef skew =
        ir_binary_constant(ir, LLVMAnd, LLVMBuildPtrToInt(ir->builder, base, ir->i32, ""), 3);
    offsets = ir_binary(ir, LLVMAdd, offsets, ir_splat(ir, skew, widener->tile.lanes));
    base = ir_offset(ir, base, LLVMBuildNeg(ir->builder, skew, ""));
    LLVMValueRef words =
        move_masked(widener, access, LLVMTypeOf(offsets),
                    ir_offset(ir, base, ir_binary_constant(ir, LLVMAnd, offsets, -4)), NULL, mask);
    return element_of_words(widener, access, words, offsets);
}

/* The field's own address may not have been computed yet, but the leader's has. */
void move_scattered(struct widener *widener, const struct access *access, unsigned field,
                    struct lanes *values)
{
    struct ir *ir = widener->ir;
    LLVMValueRef pointer = ir_address(access->leader);
    bool stores = LLVMIsAStoreInst(access->leader),
         is_narrow = is_narrow_address(widener->shapes, pointer);
    int64_t distance = ((int64_t)field - access->leader_field) * access->bytes;
    LLVMTypeRef type = widened_type(widener, ir_access_type(access->leader));
    struct lanes places = lanes_of(widener, varying_part(widener, pointer));
    LLVMValueRef base =
        is_narrow
            ? ir_offset_constant(ir, base_of(widener, LLVMGetOperand(pointer, 0), 0), distance)
            : NULL;
    bool uses_words = !stores && is_narrow && access->bytes < 4 &&
                      LLVMGetAlignment(access->fields[field]) >= access->bytes;
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef mask = widener->mask.part[p];
        if (uses_words) {
            values->part[p] = gather_from_words(widener, access, base, places.part[p], mask);
            continue;
        }
        LLVMValueRef addresses = is_narrow ? ir_offset(ir, base, places.part[p])
                                           : ir_offset_constant(ir, places.part[p], distance);
        LLVMValueRef moved =
            move_masked(widener, access, type, addresses, stores ? values->part[p] : NULL, mask);
        if (!stores)
            values->part[p] = moved;
    }
}

/* The windows may reach into a neighbouring variable, and so get no alias tags. */
void load_fixed_pattern(struct widener *widener, const struct access *access, struct lanes *values)
{
    struct ir *ir = widener->ir;
    const struct fixed_pattern *pattern = access->fixed;
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(access->leader), pattern->window_length);
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef first =
                         lane_address(widener, ir_address(access->leader), p * widener->tile.lanes),
                     windows[MOST_WIDTH] = {0};
        for (unsigned i = 0; i < pattern->window_count; i++)
            windows[i] =
                ir_load(ir, type,
                        ir_offset_constant(ir, first,
                                           ((int64_t)pattern->starts[i] - access->leader_field) *
                                               access->bytes),
                        1);
        LLVMValueRef all = ir_concatenate(ir, windows, pattern->window_count);
        for (size_t field = 0; field < access->length; field++)
            values[field].part[p] = ir_shuffle(
                ir, all, NULL, &pattern->picks[field * widener->tile.lanes], widener->tile.lanes);
    }
}
