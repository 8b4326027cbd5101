/* Which form an instruction other than a load or a store takes in vector code. The cost model and
 * the widener both ask here. */
#pragma once

#include "kernels/compiler/backend/analysis/combiners.h"
#include "kernels/compiler/backend/analysis/shapes.h"

enum { MOST_VECTOR_OPERANDS = 32 };

/* Whether an instruction that is not strided has a vector form, or else runs lane by lane. */
bool has_vector_form(const struct shapes *shapes, LLVMValueRef instruction);
/* NULL unless an atomic operation is made once for the tile, with its lanes' operands combined. */
const struct atomic *combined_atomic(const struct shapes *shapes, LLVMValueRef instruction);
