/* Where global variables lie. Program-scope variables share one block, which is laid out alike for
 * all of a program's kernels. */
#pragma once

#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"

/* Maps each program-scope variable to its offset, a uint64_t, and returns the block's size. */
uint64_t globals_lay_out(struct arena *arena, LLVMModuleRef module, struct map *variables);
/* Reserves room for a global in a block of `*bytes`, and returns its offset. */
uint64_t globals_reserve(LLVMTargetDataRef layout, LLVMValueRef global, uint64_t *bytes);
bool globals_are_referred_to(const struct map *variables, LLVMValueRef constant);
