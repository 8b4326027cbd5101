/* Marks where private variables begin their lives, before they become registers and an unset one
 * becomes 0. Each is set from a global of its own, whose value LLVM cannot know and so keeps track
 * of. Once the checks are in place, those globals are zeros. */
#include "kernels/compiler/backend/check/check.h"
#include "kernels/compiler/backend/check/passes.h"

#include <string.h>

#define MARK_PREFIX "weft.unset."

const char *unset_variable_name(LLVMValueRef value)
{
    if (!LLVMIsAGlobalVariable(value) || !LLVMIsDeclaration(value) ||
        strncmp(ir_name(value), MARK_PREFIX, strlen(MARK_PREFIX)) != 0)
        return NULL;
    return ir_name(value) + strlen(MARK_PREFIX);
}

static void set_from(struct ir *ir, LLVMValueRef variable, LLVMValueRef mark)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    unsigned alignment = LLVMGetAlignment(variable);
    if (is_aggregate(type))
        LLVMBuildMemCpy(ir->builder, variable, alignment, mark, alignment,
                        ir_constant(ir->i64, (int64_t)ir_bytes(ir, type)));
    else
        ir_store(ir, ir_load(ir, type, mark, alignment), variable, alignment);
}

static void mark_variable(struct kernel *kernel, LLVMValueRef variable)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef mark =
        LLVMAddGlobal(ir->module, LLVMGetAllocatedType(variable),
                      arena_format(&kernel->arena, MARK_PREFIX "%s", ir_name(variable)));
    LLVMSetAlignment(mark, LLVMGetAlignment(variable));
    struct list births = {0};
    FOR_USERS(user, variable)
        if (ir_calls(user, "llvm.lifetime.start"))
            list_append(&kernel->arena, &births, LLVMGetNextInstruction(user));
    LLVMValueRef start = variable;
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    if (!births.count)
        list_append(&kernel->arena, &births, start);
    FOR_EACH(LLVMValueRef, birth, births) {
        ir_before(ir, birth);
        set_from(ir, variable, mark);
    }
}

bool mark_unset_variables(struct kernel *kernel)
{
    if (!kernel_has_flag(kernel, WEFT_VARIANT_TAINTS))
        return false;
    struct list variables = {0};
    FOR_MODULE(variable, kernel->ir.module)
        if (LLVMIsAAllocaInst(variable) && !LLVMIsAInstruction(LLVMGetOperand(variable, 0)))
            list_append(&kernel->arena, &variables, variable);
    FOR_EACH(LLVMValueRef, variable, variables)
        mark_variable(kernel, variable);
    return variables.count;
}

void drop_unset_marks(struct kernel *kernel)
{
    struct list marks = {0};
    FOR_GLOBALS(global, kernel->ir.module)
        if (unset_variable_name(global)) {
            LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
            LLVMSetGlobalConstant(global, true);
            LLVMSetLinkage(global, LLVMPrivateLinkage);
            list_append(&kernel->arena, &marks, global);
        }
    if (marks.count)
        kernel_run(kernel, NULL, "function(instsimplify,adce)");
    FOR_EACH(LLVMValueRef, mark, marks)
        if (!LLVMGetFirstUse(mark))
            LLVMDeleteGlobal(mark);
}
