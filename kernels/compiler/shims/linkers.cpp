/* LLD, LLVM's module linker and its demangler. */
#include "kernels/compiler/shims/shims.h"

#include <lld/Common/Driver.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

LLD_HAS_DRIVER(elf)

bool shim_lld(const char *const *arguments, size_t count, FILE *log)
{
    std::string text;
    llvm::raw_string_ostream stream(text);
    lld::Result result = lld::lldMain(llvm::ArrayRef(arguments, count), stream, stream,
                                      {{lld::Gnu, &lld::elf::link}});
    fputs(text.c_str(), log);
    return result.retCode == 0 && result.canRunAgain;
}

bool shim_link_needed(LLVMModuleRef module, LLVMModuleRef definitions)
{
    return !llvm::Linker::linkModules(*llvm::unwrap(module),
                                      std::unique_ptr<llvm::Module>(llvm::unwrap(definitions)),
                                      llvm::Linker::LinkOnlyNeeded);
}

char *shim_demangle(const char *symbol)
{
    return strdup(llvm::demangle(symbol).c_str());
}
