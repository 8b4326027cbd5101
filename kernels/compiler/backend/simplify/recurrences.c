/* Brings what a loop carries from round to round into a phi of the simplest form. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

/* A selection on the test that repeats the loop has only one way that comes round. */
static bool resolve_selections(const struct loop *loop)
{
    LLVMBasicBlockRef header = loop->node->block, latch = loop_latch(loop);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
    bool changed = false;
    FOR_PHIS(phi, header) {
        unsigned back = LLVMGetIncomingBlock(phi, 1) == latch;
        LLVMValueRef next = LLVMGetIncomingValue(phi, back);
        if (LLVMIsConditional(branch) && LLVMIsASelectInst(next) &&
            LLVMGetOperand(next, 0) == LLVMGetCondition(branch)) {
            LLVMSetOperand(phi, back,
                           LLVMGetOperand(next, LLVMGetSuccessor(branch, 0) == header ? 1 : 2));
            changed = true;
        }
    }
    return changed;
}

/* The one instruction of a loop that may write what a load reads, or NULL. */
static LLVMValueRef only_writer(const struct ir *ir, const struct loop *loop, LLVMValueRef load)
{
    LLVMValueRef found = NULL;
    FOR_OWN_INSTRUCTIONS(other, loop)
        if (bridge_writes_memory(other) && may_alias(ir, load, other)) {
            if (found)
                return NULL;
            found = other;
        }
    return found;
}

/* Whether a load of the header reads, after the first round, just what was stored one round ago. */
static bool reads_last_store(struct kernel *kernel, const struct loop *loop, LLVMValueRef load,
                             LLVMValueRef store)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(store);
    if (!ir_is_plain_access(store) || ir_access_type(store) != LLVMTypeOf(load) ||
        (block != loop->node->block && block != loop_latch(loop)))
        return false;
    struct step step = step_of(kernel, loop, ir_address(load));
    struct place from = place_of(kernel, load), to = place_of(kernel, store);
    return step.kind == STEP_CONSTANT && places_are_related(from, to) &&
           points_into_compact_object(kernel, ir_address(load)) &&
           to.constant - from.constant == step.constant &&
           (uint64_t)llabs(step.constant) >= ir_bytes(&kernel->ir, LLVMTypeOf(load));
}

static bool forward_store(struct kernel *kernel, const struct loop *loop, LLVMValueRef load)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef store = only_writer(ir, loop, load);
    if (!store || !reads_last_store(kernel, loop, load, store))
        return false;
    LLVMValueRef address = evolution_make_first(kernel_evolution(kernel, loop->flow->function),
                                                loop->node->block, ir_address(load));
    if (!address)
        return false;
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    LLVMValueRef first = ir_copy(ir, load, &address);
    ir_replace(load, ir_phi(ir, loop->node->block, first, loop_preheader(loop),
                            LLVMGetOperand(store, 0), loop_latch(loop)));
    return true;
}

bool normalize_recurrences(struct kernel *kernel)
{
    if (!ir_has_loops(kernel->item))
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops) {
        if (!loop->node)
            continue;
        changed |= resolve_selections(loop);
        if (loop_is_innermost(loop))
            FOR_INSTRUCTIONS(load, loop->node->block)
                changed |= LLVMIsALoadInst(load) && ir_is_plain_access(load) &&
                           forward_store(kernel, loop, load);
    }
    kernel_run(kernel, kernel->item, changed ? "adce,simplifycfg" : "simplifycfg");
    return changed;
}
