#include "kernels/compiler/backend/analysis/recurrences.h"

#include "kernels/compiler/ir/bridge.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MOST_DEPTH = 10 };

static const struct step irregular = {STEP_IRREGULAR, 0};

bool loop_is_innermost(const struct loop *loop)
{
    FOR_EACH(const struct node *, node, loop->nodes)
        if (node->loop)
            return false;
    return loop->node;
}

bool loop_contains(const struct flow *flow, const struct loop *loop, LLVMValueRef value)
{
    const struct node *node = LLVMIsAInstruction(value) ? flow_node(flow, value) : NULL;
    while (node && node->parent != loop)
        node = node->parent->node;
    return node;
}

LLVMValueRef counter_increment(const struct flow *flow, const struct loop *loop, LLVMValueRef phi)
{
    if (!LLVMIsAPHINode(phi) || LLVMGetInstructionParent(phi) != loop->node->block)
        return NULL;
    LLVMValueRef next = ir_incoming(phi, loop_latch(loop));
    for (unsigned i = 0; ir_opcode(next) == LLVMAdd && i < 2; i++)
        if (LLVMGetOperand(next, i) == phi &&
            !loop_contains(flow, loop, LLVMGetOperand(next, 1 - i)))
            return LLVMGetOperand(next, 1 - i);
    return NULL;
}

void loop_ask_to_unroll(struct ir *ir, const struct loop *loop, unsigned rounds)
{
    static const char name[] = "llvm.loop.unroll.count";
    LLVMMetadataRef request = LLVMMDNodeInContext2(
        ir->context,
        IR_ARRAY(LLVMMetadataRef, LLVMMDStringInContext2(ir->context, name, strlen(name)),
                 LLVMValueAsMetadata(ir_constant(ir->i32, rounds))));
    LLVMMetadataRef self = LLVMTemporaryMDNode(ir->context, NULL, 0);
    LLVMValueRef identity = LLVMMetadataAsValue(
        ir->context, LLVMMDNodeInContext2(ir->context, IR_ARRAY(LLVMMetadataRef, self, request)));
    LLVMMetadataReplaceAllUsesWith(self, LLVMValueAsMetadata(identity));
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(loop_latch(loop)),
                    ir_metadata_kind(ir, "llvm.loop"), identity);
}

static struct step sum(struct step a, struct step b, int64_t factor)
{
    uint64_t constant = (uint64_t)a.constant + (uint64_t)b.constant * (uint64_t)factor;
    return (struct step){a.kind > b.kind ? a.kind : b.kind, (int64_t)constant};
}

static bool stands_still(struct step step)
{
    return step.kind == STEP_CONSTANT && step.constant == 0;
}

struct search {
    const struct ir *ir;
    const struct flow *flow;
    const struct loop *loop;
};

static struct step find(const struct search *search, LLVMValueRef value, unsigned depth);

static struct step product_step(const struct search *search, LLVMValueRef product, unsigned depth)
{
    struct step left = find(search, LLVMGetOperand(product, 0), depth);
    int64_t factor;
    if (ir_is_constant(LLVMGetOperand(product, 1), &factor))
        return sum((struct step){0}, left,
                   ir_opcode(product) == LLVMMul ? factor
                                                 : (int64_t)(UINT64_C(1) << (factor & 63)));
    struct step right = find(search, LLVMGetOperand(product, 1), depth);
    if (!stands_still(right) && (!stands_still(left) || ir_opcode(product) == LLVMShl))
        return irregular;
    struct step step = sum(left, right, 1);
    return stands_still(step) ? step : sum(step, (struct step){STEP_INVARIANT, 0}, 1);
}

static struct step find(const struct search *search, LLVMValueRef value, unsigned depth)
{
    struct step step = {0};
    struct bridge_offset offset;
    if (!loop_contains(search->flow, search->loop, value))
        return step;
    if (depth++ == MOST_DEPTH)
        return irregular;
    LLVMValueRef increment = counter_increment(search->flow, search->loop, value);
    if (increment)
        return ir_is_constant(increment, &step.constant) ? step : (struct step){STEP_INVARIANT, 0};
    if (bridge_offset_of(search->ir->layout, value, &offset)) {
        step = find(search, LLVMGetOperand(value, 0), depth);
        for (unsigned i = 0; i < offset.count; i++)
            step = sum(step, find(search, offset.indices[i], depth), offset.scales[i]);
        return step;
    }
    switch (ir_opcode(value)) {
    case LLVMSExt:
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMAddrSpaceCast:
        return find(search, LLVMGetOperand(value, 0), depth);
    case LLVMMul:
    case LLVMShl:
        return product_step(search, value, depth);
    case LLVMOr:
        if (!LLVMGetIsDisjoint(value))
            return irregular;
        /* fall through */
    case LLVMAdd:
    case LLVMSub:
        return sum(find(search, LLVMGetOperand(value, 0), depth),
                   find(search, LLVMGetOperand(value, 1), depth),
                   ir_opcode(value) == LLVMSub ? -1 : 1);
    default:
        return irregular;
    }
}

struct step step_of(const struct ir *ir, const struct flow *flow, const struct loop *loop,
                    LLVMValueRef value)
{
    return find(&(struct search){ir, flow, loop}, value, 0);
}
