/* LLVM's readers of object files and archives. The C API tells neither whether a symbol is defined
 * nor what an archive holds. */
#include "kernels/compiler/shims/shims.h"

#include <llvm/ADT/DenseMap.h>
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
    DenseMap<StringRef, uint32_t> numbers; // Archive::findSym would search the index from its start
};

shim_archive *shim_archive_open(const char *contents, size_t size)
{
    auto *archive = new shim_archive;
    archive->file = cantFail(Archive::create({{contents, size}, "archive"}));
    archive->numbers.reserve(archive->file->getNumberOfSymbols());
    uint32_t number = 0;
    for (const Archive::Symbol &symbol : archive->file->symbols())
        archive->numbers[symbol.getName()] = number++;
    return archive;
}

const char *shim_archive_member(const shim_archive *archive, const char *symbol, size_t *size)
{
    auto found = archive->numbers.find(symbol);
    if (found == archive->numbers.end())
        return nullptr;
    Archive::Symbol listed(archive->file.get(), found->second, 0);
    StringRef contents = cantFail(cantFail(listed.getMember()).getBuffer());
    *size = contents.size();
    return contents.data();
}
