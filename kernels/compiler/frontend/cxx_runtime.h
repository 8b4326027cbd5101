#pragma once

#include <llvm-c/Types.h>

/* Makes a module that is fresh from Clang do without the C++ runtime library. */
void cxx_runtime_lower(LLVMModuleRef module);
