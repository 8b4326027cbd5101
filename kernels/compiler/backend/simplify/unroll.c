/* Asks LLVM to unroll the loops that keep a private array out of registers. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/simplify/passes.h"

enum {
    MOST_TRIPS = 32,
    MOST_UNROLLED_INSTRUCTIONS = 1000,
    MOST_UNROLLED_DEPTH = 3,
    MOST_DEPTH = 8
};

static bool is_short(const struct loop *loop)
{
    return loop->trips && loop->trips <= MOST_TRIPS;
}

static bool becomes_constant(const struct flow *flow, LLVMValueRef value, unsigned depth)
{
    if (LLVMIsAConstant(value) || LLVMIsAAllocaInst(value))
        return true;
    if (!LLVMIsAInstruction(value) || depth == MOST_DEPTH)
        return false;
    if (LLVMIsAPHINode(value)) {
        const struct node *node = flow_node(flow, value);
        if (node->index || !is_short(node->parent))
            return false;
        bool is_first = LLVMGetIncomingBlock(value, 0) != loop_latch(node->parent);
        return becomes_constant(flow, LLVMGetIncomingValue(value, !is_first), depth + 1);
    }
    if (LLVMIsALoadInst(value) && ir_space(ir_address(value)) != SPACE_CONSTANT)
        return false;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (!becomes_constant(flow, LLVMGetOperand(value, i), depth + 1))
            return false;
    return true;
}

/* Whether a loop keeps a private array out of registers, by indexing it with what will be constants
 * afterwards. */
static bool should_unroll(const struct loop *loop)
{
    unsigned instructions = 0;
    bool indexes = false;
    if (!loop_is_innermost(loop) || !is_short(loop))
        return false;
    FOR_OWN_INSTRUCTIONS(instruction, loop) {
        instructions++;
        if (ir_is_plain_access(instruction) && loop_contains(loop, ir_address(instruction)) &&
            points_into_private_memory(ir_address(instruction)))
            indexes |= becomes_constant(loop->flow, ir_address(instruction), 0);
    }
    return indexes && instructions * loop->trips <= MOST_UNROLLED_INSTRUCTIONS;
}

static bool mark_array_loops(struct kernel *kernel)
{
    bool has_arrays = false, any = false;
    FOR_INSTRUCTIONS(instruction, LLVMGetEntryBasicBlock(kernel->item))
        has_arrays |= LLVMIsAAllocaInst(instruction) != NULL;
    if (!has_arrays)
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    FOR_EACH(const struct loop *, loop, flow->loops)
        if (should_unroll(loop)) {
            evolution_ask_to_unroll(kernel_evolution(kernel, flow->function), loop->node->block,
                                    loop->trips);
            any = true;
        }
    return any;
}

/* Each round takes the innermost loops that are left. */
bool unroll_array_loops(struct kernel *kernel)
{
    unsigned depth = 0;
    for (; depth < MOST_UNROLLED_DEPTH && mark_array_loops(kernel); depth++)
        kernel_run(kernel, kernel->item,
                   "loop(loop-unroll-full),simplifycfg,early-cse," COMBINE
                   ",sroa,early-cse<memssa>," COMBINE ",simplifycfg");
    return depth;
}
