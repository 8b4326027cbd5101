/* Operations that combine lanes: those of sub-groups, each of which is one part, and atomics on a
 * uniform address, which are made once with the lanes' operands combined. */
#include "kernels/compiler/backend/analysis/combiners.h"
#include "kernels/compiler/backend/widen/widen.h"

/* Every lane gets the combination of its cluster. */
static LLVMValueRef reduce(struct widener *widener, enum weft_combiner combiner,
                           LLVMValueRef vector, unsigned cluster)
{
    unsigned lanes = widener->tile.lanes;
    for (unsigned distance = 1; distance < cluster && distance < lanes; distance *= 2) {
        int partners[MOST_WIDTH] = {0};
        for (unsigned lane = 0; lane < lanes; lane++)
            partners[lane] = (int)(lane ^ distance);
        vector = combine(widener->ir, combiner, vector,
                         ir_shuffle(widener->ir, vector, NULL, partners, lanes));
    }
    return vector;
}

static LLVMValueRef shift_up(struct widener *widener, LLVMValueRef vector, LLVMValueRef fill,
                             unsigned distance)
{
    int sources[MOST_WIDTH] = {0};
    unsigned lanes = widener->tile.lanes;
    for (unsigned lane = 0; lane < lanes; lane++)
        sources[lane] = (int)(lane < distance ? lanes + lane : lane - distance);
    return ir_shuffle(widener->ir, vector, fill, sources, lanes);
}

/* Every lane gets the combination of those before it. */
static LLVMValueRef scan(struct widener *widener, enum weft_combiner combiner, LLVMValueRef vector,
                         LLVMValueRef identity)
{
    vector = shift_up(widener, vector, identity, 1);
    for (unsigned distance = 1; distance < widener->tile.lanes; distance *= 2)
        vector =
            combine(widener->ir, combiner, shift_up(widener, vector, identity, distance), vector);
    return vector;
}

static LLVMValueRef shuffle(struct widener *widener, LLVMValueRef vector, LLVMValueRef sources)
{
    struct ir *ir = widener->ir;
    LLVMValueRef result = vector;
    sources = ir_binary_constant(ir, LLVMAnd, ir_freeze(ir, sources), widener->tile.lanes - 1);
    /* What an inactive lane holds is unspecified, but must not be poison. */
    vector = ir_freeze(ir, vector);
    for (unsigned lane = 0; lane < widener->tile.lanes; lane++)
        result = ir_with_member(
            ir, result, lane,
            LLVMBuildExtractElement(ir->builder, vector, ir_member(ir, sources, lane), ""));
    return result;
}

static LLVMValueRef operate_on_part(struct widener *widener, LLVMValueRef call, unsigned p)
{
    struct ir *ir = widener->ir;
    enum intrinsic operation = intrinsic_of(call);
    LLVMValueRef value = lanes_of(widener, LLVMGetOperand(call, 0)).part[p],
                 active = widener->mask.part[p];
    if (operation == INTRINSIC_SUB_GROUP_BALLOT) {
        LLVMValueRef votes = ir_compare_constant(ir, LLVMIntNE, value, 0);
        votes = mask_blend(widener, active, votes, LLVMConstNull(LLVMTypeOf(votes)));
        return ir_splat(ir, mask_part_bits(widener, votes, LLVMTypeOf(call)), widener->tile.lanes);
    }
    LLVMValueRef second = lanes_of(widener, LLVMGetOperand(call, 1)).part[p];
    if (operation == INTRINSIC_SUB_GROUP_SHUFFLE)
        return shuffle(widener, value, second);

    int64_t combiner = 0, cluster = 0;
    bool scans = operation == INTRINSIC_SUB_GROUP_SCAN;
    if (!ir_is_constant(LLVMGetOperand(call, 2), &combiner) ||
        (!scans && !ir_is_constant(LLVMGetOperand(call, 3), &cluster)))
        kernel_fail(widener->kernel, "a sub-group operation's cluster size is not a constant");
    value = mask_blend(widener, active, value, second);
    return scans ? scan(widener, combiner, value, second)
                 : reduce(widener, combiner, value, cluster);
}

void widen_sub_group_operation(struct widener *widener, LLVMValueRef instruction)
{
    for (unsigned p = 0; p < widener->parts; p++)
        widened_of(widener, instruction)->lanes.part[p] = operate_on_part(widener, instruction, p);
}

/* Gives each lane what it would have read if the lanes had come one after another. */
static void deal_results(struct widener *widener, LLVMValueRef instruction,
                         const struct atomic *atomic, const struct lanes *operands,
                         LLVMValueRef old, LLVMValueRef identity)
{
    struct ir *ir = widener->ir;
    LLVMValueRef earlier = identity;
    old = ir_splat(ir, old, widener->tile.lanes);
    for (unsigned p = 0; p < widener->parts; p++) {
        LLVMValueRef before = combine(ir, atomic->combiner, earlier,
                                      scan(widener, atomic->combiner, operands->part[p], identity));
        widened_of(widener, instruction)->lanes.part[p] =
            atomic->operation == LLVMAtomicRMWBinOpSub ? ir_binary(ir, LLVMSub, old, before)
                                                       : combine(ir, atomic->combiner, old, before);
        LLVMValueRef after = combine(ir, atomic->combiner, before, operands->part[p]);
        earlier = ir_splat(ir, ir_member(ir, after, widener->tile.lanes - 1), widener->tile.lanes);
    }
}

void widen_combined_atomic(struct widener *widener, LLVMValueRef instruction)
{
    struct ir *ir = widener->ir;
    const struct atomic *atomic = atomic_of(instruction);
    LLVMValueRef identity =
        ir_splat(ir, atomic_identity(atomic, LLVMTypeOf(instruction)), widener->tile.lanes);
    struct lanes operands = lanes_of(widener, LLVMGetOperand(instruction, 1));
    LLVMValueRef total = NULL;
    for (unsigned p = 0; p < widener->parts; p++) {
        operands.part[p] = mask_blend(widener, widener->mask.part[p], operands.part[p], identity);
        total = p ? combine(ir, atomic->combiner, total, operands.part[p]) : operands.part[p];
    }
    total = ir_member(ir, reduce(widener, atomic->combiner, total, widener->tile.lanes), 0);
    LLVMValueRef old = ir_copy(
        ir, instruction, (LLVMValueRef[]){base_of(widener, ir_address(instruction), 0), total});
    if (LLVMGetFirstUse(instruction))
        deal_results(widener, instruction, atomic, &operands, old, identity);
}
