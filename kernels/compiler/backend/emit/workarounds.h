/* The work-arounds for LLVM that surround its code generator. The others are passes. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

void set_generator_options(const struct kernel *kernel);
/* Returns true if the object may show a fault of LLVM's, and has then changed the IR so that the
 * next attempt may not. Attempts count from 0. */
bool avoid_doubtful_code(struct kernel *kernel, LLVMMemoryBufferRef object, unsigned attempt);
