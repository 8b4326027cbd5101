/* Finds builtins through the index of the embedded archive, and links in those in use. */
#include "kernels/compiler/library.h"

#include "base/os/lock.h"
#include "kernels/compiler/embedded.h"
#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/module.h"
#include "kernels/compiler/shims/shims.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct symbol {
    uint32_t name;   /* an offset in the archive, or 0 in an empty slot */
    uint32_t number; /* in the archive's index */
};

static struct shim_archive *archive;
/* An open-addressed hash table, at most half full: LLVM would search the index from its start. */
static struct symbol *symbols;
static size_t slot_mask;

static struct symbol *find_slot(const char *name, size_t length)
{
    const char *names = embedded_builtins().data;
    size_t slot = XXH3_64bits(name, length) & slot_mask;
    while (symbols[slot].name && strcmp(names + symbols[slot].name, name) != 0)
        slot = (slot + 1) & slot_mask;
    return &symbols[slot];
}

static void add_symbol(const char *name, size_t length, uint32_t number)
{
    *find_slot(name, length) = (struct symbol){(uint32_t)(name - embedded_builtins().data), number};
}

static void index_archive(void)
{
    uint32_t count = 0;
    archive = shim_archive_open(embedded_builtins().data, embedded_builtins().size, &count);
    for (slot_mask = 1; slot_mask < 2 * (size_t)count;)
        slot_mask = slot_mask * 2 + 1;
    symbols = calloc(slot_mask + 1, sizeof *symbols);
    if (!symbols)
        abort();
    shim_archive_visit(archive, add_symbol);
}

void library_prepare(void)
{
    static struct once once;
    run_once(&once, index_archive);
}

static const struct symbol *find_symbol(const char *name)
{
    library_prepare();
    const struct symbol *symbol = find_slot(name, strlen(name));
    return symbol->name ? symbol : NULL;
}

bool library_defines(const char *symbol)
{
    return find_symbol(symbol) != NULL;
}

static const struct symbol *symbol_needed_by(LLVMValueRef global)
{
    bool needed = LLVMIsDeclaration(global) && LLVMGetFirstUse(global);
    return needed ? find_symbol(ir_name(global)) : NULL;
}

static const struct symbol *next_needed_symbol(LLVMModuleRef module)
{
    const struct symbol *symbol = NULL;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function && !symbol;
         function = LLVMGetNextFunction(function))
        symbol = symbol_needed_by(function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable && !symbol;
         variable = LLVMGetNextGlobal(variable))
        symbol = symbol_needed_by(variable);
    return symbol;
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
    for (const struct symbol *symbol; (symbol = next_needed_symbol(module));) {
        struct bytes member;
        member.data = shim_archive_member(archive, symbol->number, &member.size);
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
