/* Finds builtins through the index of the embedded archive, and links in those in use. */
#include "kernels/compiler/library.h"

#include "base/embed.h"
#include "base/os/lock.h"
#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/module.h"
#include "kernels/compiler/shims/shims.h"

#include <string.h>

EMBED(static, embedded_builtins, BUILTINS_PATH)

static struct shim_archive *archive;

static void index_archive(void)
{
    archive = shim_archive_open(embedded_builtins().data, embedded_builtins().size);
}

void library_prepare(void)
{
    static struct once once;
    run_once(&once, index_archive);
}

bool library_defines(const char *symbol)
{
    library_prepare();
    return shim_archive_member(archive, symbol, &(size_t){0});
}

static bool is_needed(LLVMValueRef global)
{
    return LLVMIsDeclaration(global) && LLVMGetFirstUse(global) && library_defines(ir_name(global));
}

static LLVMValueRef next_needed(LLVMModuleRef module)
{
    FOR_FUNCTIONS(function, module)
        if (is_needed(function))
            return function;
    FOR_GLOBALS(variable, module)
        if (is_needed(variable))
            return variable;
    return NULL;
}

/* The linker would define every function that is declared, called or not. */
static void drop_unused_declarations(LLVMModuleRef module)
{
    FOR_FUNCTIONS(function, module)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
}

bool library_link(LLVMModuleRef module, char **message)
{
    drop_unused_declarations(module);
    for (LLVMValueRef needed; (needed = next_needed(module));) {
        struct bytes member;
        member.data = shim_archive_member(archive, ir_name(needed), &member.size);
        LLVMModuleRef definitions = module_load_lazily(LLVMGetModuleContext(module), member);
        if (definitions) {
            LLVMSetTarget(definitions, LLVMGetTarget(module));
            LLVMSetDataLayout(definitions, LLVMGetDataLayoutStr(module));
        }
        if (!definitions || !shim_link_needed(module, definitions)) {
            *message = strdup("the builtin library does not link with the program");
            return false;
        }
    }
    return true;
}
