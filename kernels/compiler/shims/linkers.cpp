/* LLD, and LLVM's utilities for modules and symbols. */
#include "kernels/compiler/shims/shims.h"

#include <lld/Common/Driver.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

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

bool shim_is_portable_intrinsic(LLVMValueRef function)
{
    auto *declared = llvm::unwrap<llvm::Function>(function);
    llvm::SmallVector<llvm::Type *> overloads;
    return !declared->isTargetIntrinsic() &&
           llvm::Intrinsic::getIntrinsicSignature(declared, overloads);
}

bool shim_inline(LLVMValueRef call)
{
    llvm::InlineFunctionInfo info;
    return llvm::InlineFunction(*llvm::unwrap<llvm::CallBase>(call), info).isSuccess();
}

char *shim_demangle(const char *symbol)
{
    return strdup(llvm::demangle(symbol).c_str());
}
