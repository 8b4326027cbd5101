/* Operations whose operands can be combined in any order, and their atomic forms. */
#pragma once

#include "kernels/compiler/ir/ir.h"
#include "weft/combiner.h"

struct atomic {
    LLVMAtomicRMWBinOp operation;
    enum weft_combiner combiner; /* of its operands */
};

LLVMValueRef combine(struct ir *ir, enum weft_combiner combiner, LLVMValueRef a, LLVMValueRef b);
/* NULL for any other instruction. */
const struct atomic *atomic_of(LLVMValueRef instruction);
/* The operand that changes nothing. */
LLVMValueRef atomic_identity(const struct atomic *atomic, LLVMTypeRef type);
