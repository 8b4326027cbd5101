#include "kernels/compiler/backend/analysis/effects.h"

#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/bridge.h"

struct search {
    struct kernel *kernel;
    struct list reads; /* one of each kind that the tags tell apart */
    struct map effects;
};

static bool is_no_access(LLVMValueRef instruction)
{
    return ir_calls(instruction, "llvm.prefetch") || intrinsic_has(instruction, TRAIT_REPORTS);
}

/* Private memory is set before it is read, unless it lives across a barrier. */
static bool is_scratch(const struct search *search, LLVMValueRef access)
{
    return !search->kernel->facts.barrier_count && points_into_private_memory(ir_address(access));
}

static void note_read(struct search *search, LLVMValueRef read)
{
    if (!bridge_reads_memory(read) || is_no_access(read) ||
        (LLVMIsALoadInst(read) &&
         (is_scratch(search, read) || points_into_parameter(ir_address(read), PARAMETER_STATE_IN))))
        return;
    FOR_EACH(LLVMValueRef, other, search->reads)
        if (ir_is_plain_access(other) && ir_is_plain_access(read) &&
            same_alias_tags(&search->kernel->ir, other, read))
            return;
    list_append(&search->kernel->arena, &search->reads, read);
}

static bool is_effect(const struct search *search, LLVMValueRef instruction)
{
    if (!bridge_writes_memory(instruction) || is_no_access(instruction))
        return false;
    if (!ir_is_plain_access(instruction))
        return true;
    if (ir_is_marked(&search->kernel->ir, instruction, REPEATABLE_METADATA))
        return false;
    if (points_into_private_memory(ir_address(instruction)))
        return !is_scratch(search, instruction);
    FOR_EACH(LLVMValueRef, read, search->reads)
        if (may_alias(&search->kernel->ir, read, instruction))
            return true;
    return false;
}

struct map find_effects(struct kernel *kernel, const struct flow *flow)
{
    struct search search = {.kernel = kernel};
    FOR_EACH(struct node *, node, flow->top->nodes)
        if (node->loop) {
            FOR_LOOP_INSTRUCTIONS(instruction, node->loop)
                note_read(&search, instruction);
            FOR_LOOP_INSTRUCTIONS(instruction, node->loop)
                if (is_effect(&search, instruction))
                    map_put(&kernel->arena, &search.effects, node, node);
        } else if (!node_is_end(node)) {
            FOR_INSTRUCTIONS(instruction, node->block) {
                if (is_effect(&search, instruction))
                    map_put(&kernel->arena, &search.effects, instruction, instruction);
                note_read(&search, instruction);
            }
        }
    return search.effects;
}
