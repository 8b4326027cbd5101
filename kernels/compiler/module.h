/* LLVM modules to and from bytes. Errors go to the context's diagnostic handler. */
#pragma once

#include "base/message.h"

#include <llvm-c/Types.h>

/* NULL if the bitcode is not valid. A lazy module reads function bodies from it when asked. */
LLVMModuleRef module_load(LLVMContextRef context, struct bytes bitcode);
LLVMModuleRef module_load_lazily(LLVMContextRef context, struct bytes bitcode);

void module_put(struct buffer *message, uint32_t tag, LLVMModuleRef module);
