/* Static objects of C++ for OpenCL. For a static local variable, Clang follows the Itanium C++ ABI:
 *
 *     if (!guard.is_ready && __cxa_guard_acquire(&guard)) {
 *         initialize;
 *         __cxa_guard_release(&guard);
 *     }
 *
 * There, the others wait inside __cxa_guard_acquire, where lanes of one vector would keep the
 * winner from going on. Here they wait after the whole statement. */
#include "kernels/compiler/frontend/cxx_runtime.h"

#include "kernels/compiler/job.h"

#include <llvm-c/Core.h>
#include <stdlib.h>

/* A guard's first byte says that its variable is ready, and this one that it is claimed. */
enum { CLAIM_BYTE = 1 };

static LLVMTypeRef byte_type(LLVMValueRef beside)
{
    return LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(beside)));
}

static void wait_before(LLVMBuilderRef builder, LLVMBasicBlockRef end, LLVMValueRef guard)
{
    LLVMBasicBlockRef wait =
        LLVMInsertBasicBlockInContext(LLVMGetTypeContext(LLVMTypeOf(guard)), end, "");
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(end), LLVMBasicBlockAsValue(wait));
    LLVMPositionBuilderAtEnd(builder, wait);
    LLVMValueRef is_ready = LLVMBuildLoad2(builder, byte_type(guard), guard, "");
    LLVMSetOrdering(is_ready, LLVMAtomicOrderingAcquire);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, is_ready, ""), wait, end);
}

static void lower_acquire(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef guard)
{
    LLVMTypeRef byte = byte_type(guard);
    LLVMValueRef offset = LLVMConstInt(byte, CLAIM_BYTE, false);
    LLVMValueRef was_claimed = LLVMBuildAtomicRMW(
        builder, LLVMAtomicRMWBinOpXchg, LLVMBuildGEP2(builder, byte, guard, &offset, 1, ""),
        LLVMConstInt(byte, 1, false), LLVMAtomicOrderingAcquire, false);
    LLVMValueRef wins = LLVMBuildIsNull(builder, was_claimed, "");
    LLVMReplaceAllUsesWith(call, LLVMBuildZExt(builder, wins, LLVMTypeOf(call), ""));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
    if (LLVMGetNumSuccessors(branch) == 2)
        wait_before(builder, LLVMGetSuccessor(branch, 1), guard);
}

static void lower_release(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef guard)
{
    (void)call;
    LLVMSetOrdering(LLVMBuildStore(builder, LLVMConstInt(byte_type(guard), 1, false), guard),
                    LLVMAtomicOrderingRelease);
}

static void lower_calls(LLVMModuleRef module, const char *name,
                        void (*lower)(LLVMBuilderRef, LLVMValueRef call, LLVMValueRef guard))
{
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function || !LLVMIsDeclaration(function))
        return;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function)) && LLVMIsACallInst(LLVMGetUser(use));) {
        LLVMValueRef call = LLVMGetUser(use);
        LLVMPositionBuilderBefore(builder, call);
        lower(builder, call, LLVMGetOperand(call, 0));
        LLVMInstructionEraseFromParent(call);
    }
    LLVMDisposeBuilder(builder);
}

/* Entries are {priority, function, data}. For an inline variable or a template's static member,
 * Clang 22 writes data in the wrong address space, and LLVM cannot read such bitcode back. */
static void drop_constructors_data(LLVMModuleRef module)
{
    LLVMValueRef table = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!table)
        return;
    LLVMTypeRef type = LLVMGetElementType(LLVMGlobalGetValueType(table));
    unsigned count = (unsigned)LLVMGetNumOperands(LLVMGetInitializer(table));
    LLVMValueRef *entries = (LLVMValueRef *)job_allocate(count, sizeof *entries);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(table), i);
        LLVMValueRef fields[] = {LLVMGetOperand(entry, 0), LLVMGetOperand(entry, 1),
                                 LLVMConstNull(LLVMStructGetTypeAtIndex(type, 2))};
        entries[i] = LLVMConstNamedStruct(type, fields, 3);
    }
    LLVMSetInitializer(table, LLVMConstArray2(type, entries, count));
    free((void *)entries);
}

void cxx_runtime_lower(LLVMModuleRef module)
{
    lower_calls(module, "__cxa_guard_acquire", lower_acquire);
    lower_calls(module, "__cxa_guard_release", lower_release);
    drop_constructors_data(module);
}
