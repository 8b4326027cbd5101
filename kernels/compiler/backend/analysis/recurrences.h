/* Questions about a loop, above all how values change from one round to the next. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

static inline LLVMBasicBlockRef loop_latch(const struct loop *loop)
{
    return ((const struct node *)loop->nodes.items[loop->nodes.count - 2])->block;
}

bool loop_is_innermost(const struct loop *loop);
bool loop_contains(const struct flow *flow, const struct loop *loop, LLVMValueRef value);
/* Takes effect when LLVM's unroller next runs. */
void loop_ask_to_unroll(struct ir *ir, const struct loop *loop, unsigned rounds);

struct step {
    enum { STEP_CONSTANT, STEP_INVARIANT, STEP_IRREGULAR } kind;
    int64_t constant; /* in bytes, for a pointer */
};

/* Takes no account of wrap-around, so it serves to choose and never to prove. */
struct step step_of(const struct ir *ir, const struct flow *flow, const struct loop *loop,
                    LLVMValueRef value);
/* What a phi of the loop's header grows by in each round, or NULL. */
LLVMValueRef counter_increment(const struct flow *flow, const struct loop *loop, LLVMValueRef phi);
