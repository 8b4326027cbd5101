/* Fits atomic operations to the machine, once they are widened. */
#include "kernels/compiler/backend/analysis/combiners.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/emit/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* A group runs on one thread, so atomic operations on local memory can be plain ones. */
bool make_local_atomics_plain(struct kernel *kernel, LLVMValueRef access)
{
    (void)kernel;
    if (ir_address_operand(access) < 0 || !LLVMIsAtomic(access) ||
        !points_into_local_memory(ir_address(access)))
        return false;
    if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
        LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
    else
        bridge_lower_atomic(access);
    return true;
}

/* Minima, maxima and marks in sets of bits soon stop changing. */
static bool often_changes_nothing(LLVMValueRef access)
{
    const struct atomic *atomic = atomic_of(access);
    return atomic && atomic->combiner != WEFT_ADD && atomic->combiner != WEFT_XOR &&
           !ir_is_float(LLVMTypeOf(access)) &&
           LLVMGetOrdering(access) == LLVMAtomicOrderingMonotonic;
}

/* An update that would change nothing is only a load, which leaves the cache line shared. */
static void look_first(struct ir *ir, LLVMValueRef update)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(update);
    LLVMBasicBlockRef changing = bridge_split_block(update);
    LLVMBasicBlockRef after = bridge_split_block(LLVMGetNextInstruction(update));
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
    ir_before(ir, jump);
    LLVMValueRef old =
        ir_load(ir, LLVMTypeOf(update), ir_address(update), LLVMGetAlignment(update));
    LLVMSetOrdering(old, LLVMAtomicOrderingMonotonic);
    LLVMSetVolatile(old, true);
    LLVMValueRef new = combine(ir, atomic_of(update)->combiner, old, LLVMGetOperand(update, 1));
    LLVMBuildCondBr(ir->builder, ir_compare(ir, LLVMIntNE, new, old), changing, after);
    LLVMInstructionEraseFromParent(jump);
    LLVMValueRef result = ir_phi(ir, after, old, before, old, changing);
    LLVMReplaceAllUsesWith(update, result);
    LLVMSetOperand(result, 1, update);
}

bool read_before_atomic_updates(struct kernel *kernel)
{
    struct list updates = {0};
    FOR_MODULE(access, kernel->ir.module)
        if (often_changes_nothing(access))
            list_append(&kernel->arena, &updates, access);
    FOR_EACH(LLVMValueRef, update, updates)
        look_first(&kernel->ir, update);
    return updates.count;
}

/* OpenCL 1's atomics order nothing, yet kernels read another group's results once a counter says
 * that they are there, with a fence only on the writer's side. That works on x86 and on GPUs. The
 * volatile loads are those that look_first has put in an update's place. */
bool acquire_atomic_results(struct kernel *kernel, LLVMValueRef access)
{
    bool is_update =
        LLVMIsAAtomicRMWInst(access) || (LLVMIsALoadInst(access) && LLVMGetVolatile(access));
    if (!kernel->target->reorders_loads || !is_update ||
        LLVMGetOrdering(access) != LLVMAtomicOrderingMonotonic || !LLVMGetFirstUse(access))
        return false;
    LLVMSetOrdering(access, LLVMAtomicOrderingAcquire);
    return true;
}
