/* Operations that some CPUs have an instruction for, and LLVM no portable name. They stay calls of
 * scalar functions until the number of lanes is known. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* See kernels/builtins/primitives.h. */
#define ROOT_ESTIMATE_FUNCTION "__weft_root_estimate"
/* Takes a sum, two words and a constant of enum dot_signs. Returns the sum plus the four products
 * of the words' bytes. */
#define DOT_FUNCTION "weft.dot"

enum dot_signs { DOT_FIRST_SIGNED = 1, DOT_SECOND_SIGNED = 2 };

static inline bool is_native_operation(LLVMValueRef value)
{
    return ir_calls(value, ROOT_ESTIMATE_FUNCTION) || ir_calls(value, DOT_FUNCTION);
}

static inline bool has_dot_product(const struct target *target)
{
    return target->natives[NATIVE_PAIR_DOT] || target->natives[NATIVE_SIGNED_DOT];
}

/* Does what `call` does, to vectors of its operands. */
LLVMValueRef native_operation(struct kernel *kernel, LLVMValueRef call,
                              const LLVMValueRef *operands);
/* Pads vectors that are shorter than the smallest register, and splits those that are longer than
 * the largest. */
LLVMValueRef native_apply(struct kernel *kernel, enum native native, const LLVMValueRef *operands,
                          unsigned count);
