#include "kernels/compiler/backend/analysis/recurrences.h"

#include "kernels/compiler/backend/analysis/objects.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

bool loop_is_innermost(const struct loop *loop)
{
    FOR_EACH(const struct node *, node, loop->nodes)
        if (node->loop)
            return false;
    return loop->node;
}

static bool is_barrier(const void *unused, LLVMValueRef instruction)
{
    (void)unused;
    return intrinsic_is(instruction, INTRINSIC_BARRIER);
}

bool loop_has_barrier(const struct loop *loop)
{
    return loop->node && loop_has(loop, is_barrier, NULL);
}

bool loop_contains(const struct flow *flow, const struct loop *loop, LLVMValueRef value)
{
    const struct node *node = LLVMIsAInstruction(value) ? flow_node(flow, value) : NULL;
    while (node && node->parent != loop)
        node = node->parent->node;
    return node;
}

LLVMValueRef loop_add_counter(struct ir *ir, const struct loop *loop, LLVMValueRef step)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(step));
    LLVMValueRef counter =
        ir_phi(ir, loop->node->block, zero, loop_preheader(loop), zero, loop_latch(loop));
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_latch(loop)));
    LLVMSetOperand(counter, 1, ir_binary(ir, LLVMAdd, counter, step));
    return counter;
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

struct step step_of(struct kernel *kernel, const struct flow *flow, const struct loop *loop,
                    LLVMValueRef value)
{
    return evolution_step(kernel_evolution(kernel, flow->function), loop->node->block, value);
}

struct place place_of(struct kernel *kernel, const struct flow *flow, LLVMValueRef access)
{
    return evolution_place(kernel_evolution(kernel, flow->function), ir_address(access),
                           points_into_compact_object(kernel, ir_address(access)));
}
