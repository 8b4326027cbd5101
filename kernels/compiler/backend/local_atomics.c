/* A group runs on one thread, so its atomic operations on local memory can be plain ones. */
#include "bridge.h"
#include "objects.h"

static void relax(LLVMValueRef function)
{
    FOR_BODY(access, function) {
        if (ir_address_operand(access) < 0 || !points_into_local_memory(ir_address(access)))
            continue;
        if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
            LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
        else
            bridge_lower_atomic(access);
    }
}

void relax_local_atomics(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module)
        relax(function);
}
