/* Turns tail recursion into loops. A function's calls of itself become jumps, and the function is
 * then inlined into its callers. That shortens each longer cycle, until it too is one function's.
 */
#include "kernels/compiler/frontend/recursion.h"

#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/shims/shims.h"

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

static void make_loops(LLVMValueRef function)
{
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPassesOnFunction(
        function, "sroa,simplifycfg,instsimplify,simplifycfg,tailcallelim", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

static LLVMValueRef caller_of(LLVMUseRef use, LLVMValueRef function)
{
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
    return call && LLVMGetCalledValue(call) == function
               ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call))
               : NULL;
}

bool recursion_remove(LLVMValueRef function)
{
    make_loops(function);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!caller_of(use, function) || caller_of(use, function) == function)
            return false;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function));)
        if (!shim_inline(LLVMGetUser(use)))
            return false;
    return true;
}
