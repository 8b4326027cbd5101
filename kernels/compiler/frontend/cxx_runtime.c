/* Static objects of C++ for OpenCL. For a static local variable, Clang follows the Itanium C++ ABI:
 *
 *     if (!guard.is_ready && __cxa_guard_acquire(&guard)) {
 *         initialize;
 *         __cxa_guard_release(&guard);
 *     }
 *
 * There, the others wait inside __cxa_guard_acquire, where lanes of one vector would keep the
 * winner from going on. Here they wait after the whole statement. */
#include "kernels/compiler/frontend/frontend.h"

/* A guard's first byte says that its variable is ready, and this one that it is claimed. */
enum { CLAIM_BYTE = 1 };

static void wait_before(struct ir *ir, LLVMBasicBlockRef end, LLVMValueRef guard)
{
    LLVMBasicBlockRef wait = LLVMInsertBasicBlockInContext(ir->context, end, "");
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(end), LLVMBasicBlockAsValue(wait));
    LLVMPositionBuilderAtEnd(ir->builder, wait);
    LLVMValueRef is_ready = ir_load(ir, ir->i8, guard, 1);
    LLVMSetOrdering(is_ready, LLVMAtomicOrderingAcquire);
    LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, is_ready, ""), wait, end);
}

static void lower_acquire(struct ir *ir, LLVMValueRef call, LLVMValueRef guard)
{
    LLVMValueRef was_claimed = LLVMBuildAtomicRMW(
        ir->builder, LLVMAtomicRMWBinOpXchg, ir_offset_constant(ir, guard, CLAIM_BYTE),
        ir_constant(ir->i8, 1), LLVMAtomicOrderingAcquire, false);
    LLVMValueRef wins = LLVMBuildIsNull(ir->builder, was_claimed, "");
    LLVMReplaceAllUsesWith(call, ir_resize(ir, wins, LLVMTypeOf(call)));
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
    if (LLVMGetNumSuccessors(branch) == 2)
        wait_before(ir, LLVMGetSuccessor(branch, 1), guard);
}

static void lower_release(struct ir *ir, LLVMValueRef call, LLVMValueRef guard)
{
    (void)call;
    LLVMSetOrdering(ir_store(ir, ir_constant(ir->i8, 1), guard, 1), LLVMAtomicOrderingRelease);
}

static void lower_calls(struct ir *ir, const char *name,
                        void (*lower)(struct ir *ir, LLVMValueRef call, LLVMValueRef guard))
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    if (!function || !LLVMIsDeclaration(function))
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function)) && LLVMIsACallInst(LLVMGetUser(use));) {
        LLVMValueRef call = LLVMGetUser(use);
        ir_before(ir, call);
        lower(ir, call, LLVMGetOperand(call, 0));
        LLVMInstructionEraseFromParent(call);
    }
}

/* Entries are {priority, function, data}. For an inline variable or a template's static member,
 * Clang 22 writes data in the wrong address space, and LLVM cannot read such bitcode back. */
static void drop_constructors_data(struct job *job, LLVMModuleRef module)
{
    LLVMValueRef table = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (!table)
        return;
    LLVMTypeRef type = LLVMGetElementType(LLVMGlobalGetValueType(table));
    unsigned count = (unsigned)LLVMGetNumOperands(LLVMGetInitializer(table));
    LLVMValueRef *entries = ARENA_NEW(&job->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef entry = LLVMGetOperand(LLVMGetInitializer(table), i);
        LLVMValueRef fields[] = {LLVMGetOperand(entry, 0), LLVMGetOperand(entry, 1),
                                 LLVMConstNull(LLVMStructGetTypeAtIndex(type, 2))};
        entries[i] = LLVMConstNamedStruct(type, fields, 3);
    }
    LLVMSetInitializer(table, LLVMConstArray2(type, entries, count));
}

void cxx_runtime_lower(struct job *job, LLVMModuleRef module)
{
    struct ir ir;
    ir_init(&ir, module);
    lower_calls(&ir, "__cxa_guard_acquire", lower_acquire);
    lower_calls(&ir, "__cxa_guard_release", lower_release);
    ir_finish(&ir);
    drop_constructors_data(job, module);
}
