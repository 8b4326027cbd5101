/* LLVM's readers of object files and archives. The C API tells neither whether a symbol is defined
 * nor what an archive holds. */
#include "kernels/compiler/shims/shims.h"

#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/MemAlloc.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;
using namespace llvm::object;

shim_symbols shim_object_symbols(const char *object, size_t size, bool are_defined)
{
    auto file = cantFail(ObjectFile::createObjectFile({{object, size}, "object"}));
    size_t most = std::distance(file->symbol_begin(), file->symbol_end());
    shim_symbols symbols = {static_cast<const char **>(safe_calloc(most, sizeof(char *))), 0,
                            file->getArch() == Triple(sys::getProcessTriple()).getArch()};
    for (SymbolRef symbol : file->symbols()) {
        uint32_t flags = cantFail(symbol.getFlags());
        if (flags & SymbolRef::SF_Global && !(flags & SymbolRef::SF_Undefined) == are_defined)
            symbols.names[symbols.count++] = cantFail(symbol.getName()).data();
    }
    return symbols;
}

struct shim_archive {
    std::unique_ptr<Archive> file;
};

shim_archive *shim_archive_open(const char *contents, size_t size, uint32_t *symbol_count)
{
    auto *archive = new shim_archive{cantFail(Archive::create({{contents, size}, "archive"}))};
    *symbol_count = archive->file->getNumberOfSymbols();
    return archive;
}

void shim_archive_visit(const shim_archive *archive,
                        void (*visit)(const char *name, size_t length, uint32_t symbol))
{
    uint32_t number = 0;
    for (const Archive::Symbol &symbol : archive->file->symbols()) {
        StringRef name = symbol.getName();
        visit(name.data(), name.size(), number++);
    }
}

const char *shim_archive_member(const shim_archive *archive, uint32_t symbol, size_t *size)
{
    Archive::Child member = cantFail(Archive::Symbol(archive->file.get(), symbol, 0).getMember());
    StringRef contents = cantFail(member.getBuffer());
    *size = contents.size();
    return contents.data();
}
