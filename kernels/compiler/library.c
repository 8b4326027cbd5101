/* Finds builtins through the symbol table of the embedded archive, and links in those in use.
 *
 * A GNU archive starts with a member that holds a count, the offset of each symbol's member, and
 * the symbols' names. The numbers are 32 bits and big-endian. */
#include "kernels/compiler/library.h"

#include "base/os/lock.h"
#include "kernels/compiler/embedded.h"
#include "kernels/compiler/module.h"
#include "kernels/compiler/shims/shims.h"

#include <ar.h>
#include <endian.h>
#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Both are offsets in the archive, and 0 in an empty slot. */
struct symbol {
    uint32_t name;
    uint32_t member;
};

/* An open-addressed hash table, at most half full. */
static struct symbol *symbols;
static size_t slot_mask;

static uint32_t read_number(const char *data)
{
    uint32_t number = 0;
    memcpy(&number, data, sizeof number);
    return be32toh(number);
}

static struct symbol *find_slot(const char *name, size_t length)
{
    const char *archive = embedded_builtins().data;
    size_t slot = XXH3_64bits(name, length) & slot_mask;
    while (symbols[slot].name && strcmp(archive + symbols[slot].name, name) != 0)
        slot = (slot + 1) & slot_mask;
    return &symbols[slot];
}

static void index_archive(void)
{
    const char *archive = embedded_builtins().data;
    const char *table = archive + SARMAG + sizeof(struct ar_hdr);
    size_t count = read_number(table);
    for (slot_mask = 1; slot_mask < 2 * count;)
        slot_mask = slot_mask * 2 + 1;
    symbols = calloc(slot_mask + 1, sizeof *symbols);
    if (!symbols)
        abort();
    const char *name = table + 4 * (count + 1);
    for (size_t i = 1; i <= count; i++) {
        size_t length = strlen(name);
        *find_slot(name, length) =
            (struct symbol){(uint32_t)(name - archive), read_number(table + 4 * i)};
        name += length + 1;
    }
}

void library_prepare(void)
{
    static struct once once;
    run_once(&once, index_archive);
}

/* The offset of the member that defines a symbol, or 0. */
static uint32_t find_member(const char *symbol)
{
    library_prepare();
    return find_slot(symbol, strlen(symbol))->member;
}

bool library_defines(const char *symbol)
{
    return find_member(symbol) != 0;
}

static uint32_t member_needed_by(LLVMValueRef global)
{
    bool needed = LLVMIsDeclaration(global) && LLVMGetFirstUse(global);
    return needed ? find_member(module_name_of(global)) : 0;
}

static uint32_t next_needed_member(LLVMModuleRef module)
{
    uint32_t member = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function && !member;
         function = LLVMGetNextFunction(function))
        member = member_needed_by(function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable && !member;
         variable = LLVMGetNextGlobal(variable))
        member = member_needed_by(variable);
    return member;
}

static struct bytes member_contents(uint32_t offset)
{
    const struct ar_hdr *header = (const struct ar_hdr *)(embedded_builtins().data + offset);
    return (struct bytes){(const char *)(header + 1), strtoul(header->ar_size, NULL, 10)};
}

/* The linker would define every function that is declared, called or not. */
static void drop_unused_declarations(LLVMModuleRef module)
{
    for (LLVMValueRef next, function = LLVMGetFirstFunction(module); function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
}

bool library_link(LLVMModuleRef module, char **message)
{
    drop_unused_declarations(module);
    for (uint32_t member; (member = next_needed_member(module));) {
        LLVMModuleRef definitions =
            module_load_lazily(LLVMGetModuleContext(module), member_contents(member));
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
