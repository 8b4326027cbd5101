/* Questions about a loop, above all how values change from one round to the next. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

static inline LLVMBasicBlockRef loop_latch(const struct loop *loop)
{
    return ((const struct node *)loop->nodes.items[loop->nodes.count - 2])->block;
}

static inline LLVMBasicBlockRef loop_preheader(const struct loop *loop)
{
    return loop->node->dominator->block;
}

/* Of a loop with one exit. */
static inline LLVMBasicBlockRef loop_exit(const struct loop *loop)
{
    return ((const struct edge *)loop->node->edges.items[0])->to;
}

bool loop_is_innermost(const struct loop *loop);
bool loop_calls(const struct loop *loop, enum intrinsic intrinsic);
/* A new phi that starts at 0, and grows by `step` in each round. This moves the builder. */
LLVMValueRef loop_add_counter(struct ir *ir, const struct loop *loop, LLVMValueRef step);

/* Modulo 2^32, so it proves only what holds of the low 32 bits. */
struct step step_of(struct kernel *kernel, const struct loop *loop, LLVMValueRef value);
/* Distances between the places of accesses that are really made are exact. */
struct place place_of(struct kernel *kernel, LLVMValueRef access);

static inline bool places_are_related(struct place a, struct place b)
{
    return a.object == b.object && a.variable == b.variable;
}
