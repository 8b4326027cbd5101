#pragma once

#include <llvm-c/Types.h>

/* Replaces each inline assembly statement that has no instruction with what it means. */
void assembly_lower_empty(LLVMModuleRef module);
