/* The code that clears a thread's privatized counters before a range of groups, and adds them to
 * their buffer after it. `parameters` are those of the regions. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

void clear_counters(struct kernel *kernel, const LLVMValueRef *parameters);
void flush_counters(struct kernel *kernel, const LLVMValueRef *parameters);
