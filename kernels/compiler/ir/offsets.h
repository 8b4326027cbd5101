/* Computes how far a pointer lies from the object that it is derived from, as an integer that takes
 * the same ways through phis and selections. */
#pragma once

#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"

struct offsets {
    struct ir *ir;
    struct arena *arena;
    LLVMTypeRef type;
    struct map known; /* pointer -> its offset */
};

/* It is at hand wherever the pointer is. This moves the builder. */
LLVMValueRef offset_in(struct offsets *offsets, LLVMValueRef object, LLVMValueRef pointer);
