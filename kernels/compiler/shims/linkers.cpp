/* LLVM's utilities for modules and symbols. */
#include "kernels/compiler/shims/shims.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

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
