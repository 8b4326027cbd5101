/* From regions to vector code. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool widen_regions(struct kernel *kernel);
bool lower_natives(struct kernel *kernel, LLVMValueRef call);
bool make_coroutines(struct kernel *kernel, struct region *region);
