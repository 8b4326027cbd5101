/* Programs use empty assembly statements to steer an optimizer. Such a statement passes on the
 * inputs that are tied to its outputs, and its clobber of memory is a fence for the compiler. */
#include "kernels/compiler/frontend/frontend.h"

#include <stdlib.h>
#include <string.h>

static bool is_blank(const char *text, size_t length)
{
    return !length || strspn(text, " \t\r\n;") >= length;
}

static LLVMValueRef with_output(LLVMBuilderRef builder, LLVMValueRef outputs, unsigned index,
                                LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(outputs);
    bool are_several = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    if (are_several && index < LLVMCountStructElementTypes(type))
        type = LLVMStructGetTypeAtIndex(type, index);
    if (ir_is_kind(type, LLVMIntegerTypeKind) && ir_is_kind(LLVMTypeOf(value), LLVMIntegerTypeKind))
        value = LLVMBuildIntCast2(builder, value, type, false, "");
    if (LLVMTypeOf(value) != type)
        return NULL;
    return are_several ? LLVMBuildInsertValue(builder, outputs, value, index, "") : value;
}

/* Constraints are as in LLVM's language reference: "=r,=*m,0,r,~{memory}". Outputs come first, and
 * those in memory ("=*") take an argument, as inputs do. A number ties an input to an output. */
static const char *next_constraint(const char *constraint)
{
    constraint += strcspn(constraint, ",");
    return constraint + (*constraint == ',');
}

static bool is_result(const char *constraint)
{
    return constraint[0] == '=' && constraint[1] != '*';
}

static unsigned results_before(const char *constraints, unsigned long output)
{
    unsigned count = 0;
    for (; output--; constraints = next_constraint(constraints))
        count += is_result(constraints);
    return count;
}

/* NULL if an input is tied to an output of another kind. */
static LLVMValueRef results_of(LLVMBuilderRef builder, LLVMValueRef call, const char *constraints)
{
    LLVMValueRef results = LLVMConstNull(LLVMTypeOf(call));
    unsigned argument = 0;
    for (const char *at = constraints; results && *at && *at != '~'; at = next_constraint(at)) {
        char *end = NULL;
        unsigned long output = strtoul(at, &end, 10);
        if (end != at)
            results = with_output(builder, results, results_before(constraints, output),
                                  LLVMGetOperand(call, argument));
        argument += !is_result(at);
    }
    return results;
}

static void lower_if_empty(LLVMBuilderRef builder, LLVMValueRef call)
{
    size_t length = 0;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    if (!is_blank(text, length))
        return;
    const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    LLVMPositionBuilderBefore(builder, call);
    if (LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind) {
        LLVMValueRef results = results_of(builder, call, constraints);
        if (!results)
            return;
        LLVMReplaceAllUsesWith(call, results);
    }
    if (strstr(constraints, "~{memory}"))
        LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    LLVMInstructionEraseFromParent(call);
}

bool assembly_lower_empty(LLVMModuleRef module)
{
    size_t length = 0;
    const char *text = LLVMGetModuleInlineAsm(module, &length);
    if (!is_blank(text, length))
        return false;
    LLVMSetModuleInlineAsm2(module, "", 0);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_FUNCTIONS(function, module)
        FOR_BODY(call, function)
            if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                lower_if_empty(builder, call);
    LLVMDisposeBuilder(builder);
    return true;
}
