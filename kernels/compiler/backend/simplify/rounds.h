/* Deals the independent rounds of a work-item's own loop to several lanes, which together stand for
 * that work-item: outer-loop vectorization, as in Nuzman and Zaks, PACT 2008. */
#pragma once

#include "kernels/compiler/backend/analysis/recurrences.h"

/* Whether a loop ends at its latch, has only plain accesses, and no round touches what another
 * writes. */
bool rounds_are_independent(struct kernel *kernel, const struct loop *loop);
/* Whether an instruction does something to memory that is not a plain load or store. */
bool has_special_effect(LLVMValueRef instruction);

/* A loop, and what its preheader computes about it. */
struct rounds {
    const struct loop *loop;
    LLVMValueRef repeats;
    struct map steps; /* of its phis; NULL for those that take no even steps */
};

/* NULL if the loop's length is not known when it starts. */
struct rounds *count_rounds(struct kernel *kernel, const struct loop *loop);
/* `value + step * count`, of an integer or a pointer. */
LLVMValueRef advanced(struct ir *ir, LLVMValueRef value, LLVMValueRef step, LLVMValueRef count);
/* Makes the loop go from one batch of `lanes` rounds to the next. Every phi that is left must have
 * a step. Returns the number of rounds before the batch. */
LLVMValueRef deal_rounds(struct ir *ir, const struct rounds *rounds, LLVMValueRef lane,
                         unsigned lanes);
