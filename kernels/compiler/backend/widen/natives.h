/* Operations that some CPUs have an instruction for, and LLVM no portable name. They stay calls of
 * scalar functions until the number of lanes is known. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* Does what `call` does, to vectors of its operands. */
LLVMValueRef native_operation(struct kernel *kernel, LLVMValueRef call,
                              const LLVMValueRef *operands);
/* Pads vectors that are shorter than the smallest register, and splits those that are longer than
 * the largest. */
LLVMValueRef native_apply(struct kernel *kernel, enum native native, const LLVMValueRef *operands,
                          unsigned count);
