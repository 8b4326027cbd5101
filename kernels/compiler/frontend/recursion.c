/* Turns tail recursion into loops. A function's calls of itself become jumps, and the function is
 * then inlined into its callers. That shortens each longer cycle, until it too is one function's.
 */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/shims/shims.h"

bool recursion_remove(LLVMValueRef function)
{
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    bridge_run_passes(NULL, NULL, function,
                      "sroa,simplifycfg,instsimplify,simplifycfg,tailcallelim");
    FOR_USERS(call, function)
        if (!LLVMIsACallInst(call) || LLVMGetCalledValue(call) != function ||
            LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) == function)
            return false;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function));)
        if (!shim_inline(LLVMGetUser(use)))
            return false;
    return true;
}
