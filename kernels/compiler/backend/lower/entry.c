/* Cuts the program down to one kernel and what it needs, builtins included, and moves it from
 * spir64 to the target. */
#include "kernels/compiler/backend/state/kernel.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/library.h"
#include "weft/binary.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

void select_entry(struct kernel *kernel)
{
    const char *name = kernel->request->kernel;
    collect_variables(kernel);
    kernel->entry = name ? LLVMGetNamedFunction(kernel->ir.module, name) : make_initializer(kernel);
    if (!kernel->entry || LLVMCountParams(kernel->entry) != kernel->request->argument_count)
        kernel_fail(kernel, "the program has no kernel '%s' with these arguments", name);
    else if (!bridge_load_reachable(kernel->ir.module, &kernel->entry, 1))
        kernel_fail(kernel, "the program's bitcode is damaged");
    kernel->is_reference = !name || kernel->request->variant.width == 1 ||
                           kernel_has_flag(kernel, WEFT_VARIANT_UNOPTIMIZED);
}

/* Barriers and sub-group operations depend on which work-items call them together. So may any
 * function of the program, until it is inlined. */
static bool is_convergent(LLVMValueRef function)
{
    const char *name = ir_name(function);
    return !LLVMIsDeclaration(function) || !strcmp(name, "__weft_barrier") ||
           strstr(name, "__weft_sub_group_");
}

static void drop_type_based_aliasing(const struct ir *ir, LLVMValueRef function)
{
    unsigned scalars = LLVMGetMDKindIDInContext(ir->context, "tbaa", strlen("tbaa"));
    unsigned copies = LLVMGetMDKindIDInContext(ir->context, "tbaa.struct", strlen("tbaa.struct"));
    FOR_BODY(instruction, function) {
        LLVMSetMetadata(instruction, scalars, NULL);
        LLVMSetMetadata(instruction, copies, NULL);
    }
}

static void retarget_function(struct kernel *kernel, LLVMValueRef function)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    if (is_convergent(function))
        ir_add_attribute(&kernel->ir, function, "convergent");
    else
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    if (LLVMIsDeclaration(function))
        return;
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMSetComdat(function, NULL);
    ir_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    if (!LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, WEFT_STRICT_ALIASING,
                                       strlen(WEFT_STRICT_ALIASING)))
        drop_type_based_aliasing(&kernel->ir, function);
    /* To LLVM, noalias promises that no barrier changes the memory. aliases.c uses `restrict`. */
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        ir_remove_attribute(function, i, "noalias");
    FOR_BODY(instruction, function) {
        if (!LLVMIsACallInst(instruction))
            continue;
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
        ir_remove_attribute(instruction, LLVMAttributeFunctionIndex, "convergent");
        ir_remove_attribute(instruction, LLVMAttributeFunctionIndex, "noinline");
    }
}

static void note_restrict(struct kernel *kernel)
{
    unsigned kind = ir_attribute_kind("noalias");
    kernel->is_restrict = ARENA_NEW(&kernel->arena, uint32_t, kernel->request->argument_count);
    for (unsigned i = 0; i < kernel->request->argument_count; i++)
        kernel->is_restrict[i] = LLVMGetEnumAttributeAtIndex(kernel->entry, i + 1, kind) != NULL;
}

static void retarget_module(struct kernel *kernel)
{
    LLVMModuleRef module = kernel->ir.module;
    char *triple = LLVMGetTargetMachineTriple(kernel->target->machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(kernel->target->machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
    kernel->ir.layout = LLVMGetModuleDataLayout(module);
}

void link_builtins(struct kernel *kernel)
{
    LLVMModuleRef module = kernel->ir.module;
    const char *name = "weft.entry";
    LLVMSetValueName2(kernel->entry, name, strlen(name));
    if (!library_link(module, &kernel->error))
        return;
    if (!kernel_has_flag(kernel, WEFT_VARIANT_LINES))
        LLVMStripModuleDebugInfo(module);
    bridge_remap_opaque_types(module);
    kernel->entry = LLVMGetNamedFunction(module, name);
    note_restrict(kernel);
    retarget_module(kernel);
    FOR_FUNCTIONS(function, module)
        retarget_function(kernel, function);
    FOR_GLOBALS(global, module) {
        if (!strncmp(ir_name(global), "llvm.", strlen("llvm."))) {
            LLVMDeleteGlobal(global);
        } else if (!LLVMIsDeclaration(global)) {
            LLVMSetLinkage(global, LLVMInternalLinkage);
            LLVMSetComdat(global, NULL);
        }
    }
}
