/* A loop's rounds may be independent but for a few variables, such as sums, that each round updates
 * in one place. Those updates move into a function, which vector code calls lane by lane: in the
 * order of the rounds, so that a floating-point sum keeps its bits. */
#pragma once

#include "kernels/compiler/backend/analysis/recurrences.h"

struct update {
    LLVMValueRef phi;
    struct list chain; /* the instructions that make its next value, in order, all of one block */
    bool feeds_rounds; /* other code uses the phi, and so the chain uses nothing of the rounds' */
    LLVMValueRef cell; /* its offset in memory, once it is outlined */
};

/* NULL unless a header's phi is such a variable. */
struct update *find_update(struct kernel *kernel, const struct loop *loop, LLVMValueRef phi);
/* Keeps the variables in memory that the lanes share, and removes their phis. */
void outline_updates(struct kernel *kernel, const struct loop *loop, struct list updates);
