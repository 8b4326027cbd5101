#include "kernels/compiler/backend/analysis/recurrences.h"

#include "kernels/compiler/backend/analysis/objects.h"

bool loop_is_innermost(const struct loop *loop)
{
    FOR_EACH(const struct node *, node, loop->nodes)
        if (node->loop)
            return false;
    return loop->node;
}

bool loop_calls(const struct loop *loop, enum intrinsic intrinsic)
{
    FOR_LOOP_INSTRUCTIONS(instruction, loop)
        if (intrinsic_is(instruction, intrinsic))
            return true;
    return false;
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

struct step step_of(struct kernel *kernel, const struct loop *loop, LLVMValueRef value)
{
    return evolution_step(kernel_evolution(kernel, loop->flow->function), loop->node->block, value);
}

struct place place_of(struct kernel *kernel, LLVMValueRef access)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(access));
    return evolution_place(kernel_evolution(kernel, function), ir_address(access),
                           points_into_compact_object(kernel, ir_address(access)));
}
