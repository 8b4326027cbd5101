/* Programs declare private and local memory volatile to get round old compilers, or so that
 * neighbouring work-items may share it without a barrier. Volatile accesses would be made lane by
 * lane, which only a loop that waits for another work-item needs. The others become plain, and
 * lower/lockstep.c looks after the sharing. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/spin_loops.h"
#include "kernels/compiler/backend/simplify/passes.h"

static bool is_volatile_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           LLVMGetVolatile(instruction) && !LLVMIsAtomic(instruction);
}

/* Under relaxed math, a volatile variable is how a program keeps a rounding, as in Kahan's sum. */
static bool relax_private(struct ir *ir, LLVMValueRef access, bool has_loose_math)
{
    LLVMTypeRef type = ir_access_type(access);
    if (has_loose_math && ir_is_float(type)) {
        if (ir_member_count(type))
            return false;
        ir_before(ir, access);
        if (LLVMIsAStoreInst(access))
            LLVMSetOperand(
                access, 0,
                ir_operation(ir, "llvm.arithmetic.fence", VALUES(LLVMGetOperand(access, 0))));
    }
    LLVMSetVolatile(access, false);
    return true;
}

bool relax_volatile(struct kernel *kernel)
{
    struct list locals = {0};
    bool changed = false, has_loose_math = ir_has_loose_math(kernel->item);
    FOR_BODY(access, kernel->item)
        if (is_volatile_access(access) && points_into_private_memory(ir_address(access)))
            changed |= relax_private(&kernel->ir, access, has_loose_math);
        else if (is_volatile_access(access) && ir_space(ir_address(access)) == SPACE_LOCAL)
            list_append(&kernel->arena, &locals, access);
    if (!locals.count)
        return changed;
    struct list loops = spin_loops(kernel, flow_build(kernel, kernel->item));
    FOR_EACH(LLVMValueRef, access, locals) {
        bool may_wait = false;
        FOR_EACH(const struct loop *, loop, loops)
            may_wait |= loop_contains(loop, access);
        if (!may_wait)
            LLVMSetVolatile(access, false);
    }
    /* The plain accesses must not move past a wait. */
    FOR_EACH(const struct loop *, loop, loops) {
        ir_before(&kernel->ir, LLVMGetBasicBlockTerminator(loop->node->block));
        LLVMBuildFence(kernel->ir.builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    }
    return true;
}
