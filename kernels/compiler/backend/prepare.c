/* Copies each region that can be widened, and puts the copy in the form that widening likes best.
 */
#include "bridge.h"
#include "cost.h"
#include "steps.h"

static bool synchronizes(LLVMValueRef instruction)
{
    return ir_address_operand(instruction) >= 0 && !LLVMIsAStoreInst(instruction) &&
           !ir_is_plain_access(instruction);
}

/* Whether a branch in a loop depends on an atomic or volatile read in the same loop. That may be a
 * lock, and a lane that held it would wait for the lanes that wait for it. */
static bool may_wait_for_other_items(struct kernel *kernel, const struct flow *flow,
                                     LLVMValueRef read)
{
    const struct level *loop = flow_node(flow, read)->level;
    while (loop->depth > 1)
        loop = loop->node->level;
    struct list dependents = {0};
    struct map seen = {0};
    if (loop->depth)
        list_append(&kernel->arena, &dependents, read);
    FOR_EACH(LLVMValueRef, value, dependents)
        FOR_USERS(user, value) {
            if (map_get(&seen, user) || !loop_contains(flow, loop, user))
                continue;
            if (LLVMIsATerminatorInst(user))
                return true;
            map_put(&kernel->arena, &seen, user, user);
            list_append(&kernel->arena, &dependents, user);
        }
    return false;
}

static bool may_deadlock(struct kernel *kernel, const struct flow *flow)
{
    FOR_BODY(instruction, flow->function)
        if (synchronizes(instruction) && may_wait_for_other_items(kernel, flow, instruction))
            return true;
    return false;
}

static struct flow *settle(struct kernel *kernel, LLVMValueRef function)
{
    narrow_addresses(kernel, function);
    kernel_run(kernel, function, "early-cse,adce");
    normalize_flow(kernel, function);
    return flow_build(&kernel->arena, function);
}

static void prepare(struct kernel *kernel, struct region *region)
{
    LLVMValueRef function = bridge_clone_function(region->scalar, NULL, NULL);
    normalize_flow(kernel, function);
    split_inductions(kernel, function, false);
    struct flow *flow = settle(kernel, function);
    region->cycles = cost_of_tile(kernel, flow, region->tile);
    if (!kernel->uses_sub_groups && may_deadlock(kernel, flow)) {
        LLVMDeleteFunction(function);
        return;
    }
    if (flow->levels.count > 1) {
        add_prefetches(kernel, flow);
        if (unroll_walks(kernel, flow) || split_crowded_loops(kernel, function)) {
            normalize_flow(kernel, function);
            flow = settle(kernel, function);
        }
    }
    region->source = flow;
}

void prepare_regions(struct kernel *kernel)
{
    FOR_EACH(struct region *, region, kernel->regions) {
        region->cycles = region->is_uniform ? 0 : ir_instruction_count(region->scalar);
        if (!kernel->is_reference && !region->is_uniform)
            prepare(kernel, region);
    }
}
