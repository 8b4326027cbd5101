#include "kernels/compiler/ir/globals.h"

#include <string.h>

bool globals_are_referred_to(const struct map *variables, LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return map_get(variables, constant);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (globals_are_referred_to(variables, LLVMGetOperand(constant, i)))
            return true;
    return false;
}

/* A constant that holds a variable's address must be made at run time too. */
static bool is_variable(const struct map *variables, LLVMValueRef global)
{
    if (LLVMIsDeclaration(global) || ir_space(global) == SPACE_LOCAL ||
        !strncmp(ir_name(global), "llvm.", strlen("llvm.")))
        return false;
    return !LLVMIsGlobalConstant(global) ||
           globals_are_referred_to(variables, LLVMGetInitializer(global));
}

uint64_t globals_reserve(LLVMTargetDataRef layout, LLVMValueRef global, uint64_t *bytes)
{
    uint64_t offset = round_up(*bytes, LLVMPreferredAlignmentOfGlobal(layout, global));
    *bytes = offset + LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global));
    return offset;
}

uint64_t globals_lay_out(struct arena *arena, LLVMModuleRef module, struct map *variables)
{
    uint64_t bytes = 0;
    for (size_t known = SIZE_MAX; known != variables->count;) {
        known = variables->count;
        FOR_GLOBALS(global, module) {
            if (map_get(variables, global) || !is_variable(variables, global))
                continue;
            uint64_t *offset = map_ensure(arena, variables, global, sizeof *offset);
            *offset = globals_reserve(LLVMGetModuleDataLayout(module), global, &bytes);
        }
    }
    return bytes;
}
