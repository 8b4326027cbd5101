/* Cuts the program down to one kernel and what it needs, builtins included, and moves it from
 * spir64 to the target. */
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/ir/globals.h"
#include "kernels/compiler/library.h"
#include "weft/binary.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

bool select_entry(struct kernel *kernel)
{
    const char *name = kernel->request->kernel;
    globals_lay_out(&kernel->arena, kernel->ir.module, &kernel->memory.variables);
    kernel->entry = name ? LLVMGetNamedFunction(kernel->ir.module, name) : make_initializer(kernel);
    if (!kernel->entry || LLVMCountParams(kernel->entry) != kernel->request->argument_count)
        kernel_fail(kernel, "the program has no kernel '%s' with these arguments", name);
    else if (!bridge_load_reachable(kernel->ir.module, &kernel->entry, 1))
        kernel_fail(kernel, "the program's bitcode is damaged");
    return true;
}

static void retarget_function(LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    /* Any function of the program may hold a barrier, until it is inlined. */
    if (!LLVMIsDeclaration(function) || intrinsic_has(function, TRAIT_CONVERGENT))
        ir_add_attribute(function, "convergent");
    else
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    if (LLVMIsDeclaration(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetComdat(function, NULL);
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    bool has_strict_aliasing = LLVMGetStringAttributeAtIndex(
        function, LLVMAttributeFunctionIndex, WEFT_STRICT_ALIASING, strlen(WEFT_STRICT_ALIASING));
    /* To LLVM, noalias promises that no barrier changes the memory. aliases.c uses `restrict`. */
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        ir_remove_attribute(function, i, "noalias");
    FOR_BODY(instruction, function) {
        if (!has_strict_aliasing) {
            ir_unmark(instruction, "tbaa");
            ir_unmark(instruction, "tbaa.struct");
        }
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
        ir_remove_attribute(instruction, LLVMAttributeFunctionIndex, "convergent");
        ir_remove_attribute(instruction, LLVMAttributeFunctionIndex, "noinline");
        ir_remove_attribute(instruction, LLVMAttributeFunctionIndex, "optnone");
    }
}

/* Whether the program's own code looks at anything that it could wait for. Its atomic builtins are
 * still calls. */
static bool watches_memory(LLVMModuleRef module)
{
    FOR_MODULE(instruction, module)
        if (LLVMGetFirstUse(instruction) &&
            (LLVMIsACallInst(instruction)
                 ? strcasestr(ir_name(LLVMGetCalledValue(instruction)), "atom") != NULL
                 : ir_is_synchronizing_read(instruction)))
            return true;
    return false;
}

/* A function of the program may be `const`, and still be safe to call only where the program does.
 * Without that attribute, it is not taken for a builtin that can be moved (memoize.c). */
static void forget_purity(LLVMModuleRef module)
{
    FOR_FUNCTIONS(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
        FOR_USERS(call, function)
            if (LLVMIsACallInst(call))
                ir_remove_attribute(call, LLVMAttributeFunctionIndex, "memory");
    }
}

static void find_facts(struct kernel *kernel, bool may_wait)
{
    struct facts *facts = &kernel->facts;
    LLVMModuleRef module = kernel->ir.module;
    unsigned kind = ir_attribute_kind("noalias");
    facts->is_restrict = ARENA_NEW(&kernel->arena, bool, kernel->request->argument_count);
    for (unsigned i = 0; i < kernel->request->argument_count; i++)
        facts->is_restrict[i] = LLVMGetEnumAttributeAtIndex(kernel->entry, i + 1, kind);
    FOR_FUNCTIONS(function, module)
        facts->uses_sub_groups |=
            intrinsic_has(function, TRAIT_SUB_GROUP) && LLVMGetFirstUse(function);
    facts->is_ordered = intrinsic_is_used(module, INTRINSIC_GROUP_SCRATCH);
    if (kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED))
        facts->scalar_reason = SCALAR_UNOPTIMIZED;
    else if (!kernel->request->kernel || kernel->request->variant.width == 1)
        facts->scalar_reason = SCALAR_ASKED_FOR;
    if (facts->uses_sub_groups)
        facts->scalar_reason = NOT_SCALAR;
    /* Yielding would cost each work-group collective a second barrier, so vector code that has
     * those and cannot wait does without. */
    facts->may_yield = !facts->is_ordered || facts->uses_sub_groups || facts->scalar_reason ||
                       may_wait || intrinsic_is_used(module, INTRINSIC_SUB_GROUP_SIZE);
}

bool link_builtins(struct kernel *kernel)
{
    LLVMModuleRef module = kernel->ir.module;
    const char *name = "weft.entry";
    LLVMSetValueName2(kernel->entry, name, strlen(name));
    bool may_wait = watches_memory(module);
    forget_purity(module);
    if (!library_link(module, &kernel->error))
        return false;
    if (!kernel_has_flag(kernel, WEFT_VARIANT_LINES))
        LLVMStripModuleDebugInfo(module);
    bridge_remap_opaque_types(module);
    kernel->entry = LLVMGetNamedFunction(module, name);
    intrinsics_identify(module, false);
    find_facts(kernel, may_wait);
    kernel_retarget(kernel);
    FOR_FUNCTIONS(function, module)
        retarget_function(function);
    FOR_GLOBALS(global, module) {
        if (!strncmp(ir_name(global), "llvm.", strlen("llvm."))) {
            LLVMDeleteGlobal(global);
        } else if (!LLVMIsDeclaration(global)) {
            LLVMSetLinkage(global, LLVMInternalLinkage);
            LLVMSetComdat(global, NULL);
        }
    }
    return true;
}
