/* Moves compare-and-swap retry loops into functions of their own, which vector code calls lane by
 * lane. Programs build floating-point atomics from such loops. They never wait for another
 * work-item, so unlike a lock they need not make the rest of their region scalar. */
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (ir_opcode(value) == LLVMBitCast)
        value = LLVMGetOperand(value, 0);
    return value;
}

static bool is_member(LLVMValueRef value, LLVMValueRef exchange, unsigned member)
{
    value = without_casts(value);
    return LLVMIsAExtractValueInst(value) && LLVMGetOperand(value, 0) == exchange &&
           LLVMGetIndices(value)[0] == member;
}

/* Whether a value is what the exchange's address held when the loop last looked. */
static bool is_last_seen(LLVMValueRef value, LLVMValueRef exchange)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(exchange);
    value = without_casts(value);
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == block)
        value = without_casts(ir_incoming(value, block));
    if (LLVMIsALoadInst(value))
        return LLVMGetInstructionParent(value) == block &&
               ir_address(value) == ir_address(exchange);
    return is_member(value, exchange, 0);
}

static bool retries(LLVMValueRef exchange)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(exchange);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(branch) || LLVMGetNumSuccessors(branch) != 2 ||
        LLVMGetSuccessor(branch, 0) == block || LLVMGetSuccessor(branch, 1) != block ||
        !is_member(LLVMGetCondition(branch), exchange, 1))
        return false;
    FOR_INSTRUCTIONS(other, block)
        if (other != exchange && !LLVMIsALoadInst(other) && bridge_writes_memory(other))
            return false;
    return is_last_seen(LLVMGetOperand(exchange, 1), exchange);
}

bool outline_cas_loops(struct kernel *kernel)
{
    struct list loops = {0};
    FOR_BODY(instruction, kernel->item)
        if (LLVMIsAAtomicCmpXchgInst(instruction) && retries(instruction))
            list_append(&kernel->arena, &loops, LLVMGetInstructionParent(instruction));
    FOR_EACH(LLVMBasicBlockRef, block, loops) {
        LLVMValueRef function = bridge_outline_block(block);
        if (!function)
            continue;
        intrinsic_assign(function, INTRINSIC_CAS_LOOP);
        ir_add_attribute(function, "alwaysinline");
    }
    if (loops.count)
        drop_hints(kernel); /* LLVM marks the lifetimes of the functions' results */
    return loops.count;
}
