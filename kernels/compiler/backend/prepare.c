/* Copies each region that can be widened, and puts the copy in the form that widening likes best.
 */
#include "bridge.h"
#include "flow.h"
#include "kernel.h"

static bool synchronizes(LLVMValueRef instruction)
{
    return ir_address_operand(instruction) >= 0 && !LLVMIsAStoreInst(instruction) &&
           !ir_is_plain_access(instruction);
}

static bool is_inside(const struct node *node, const struct level *loop)
{
    while (node && node->level != loop)
        node = node->level->node;
    return node;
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
            if (map_get(&seen, user) || !is_inside(flow_node(flow, user), loop))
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

static struct flow *prepare(struct kernel *kernel, LLVMValueRef scalar)
{
    LLVMValueRef function = bridge_clone_function(scalar, NULL, NULL);
    normalize_flow(kernel, function);
    split_inductions(kernel, function, false);
    narrow_addresses(kernel, function);
    kernel_run(kernel, function, "early-cse,adce");
    normalize_flow(kernel, function);
    struct flow *flow = flow_build(&kernel->arena, function);
    if (kernel->uses_sub_groups || !may_deadlock(kernel, flow))
        return flow;
    LLVMDeleteFunction(function);
    return NULL;
}

void prepare_regions(struct kernel *kernel)
{
    FOR_EACH(struct region *, region, kernel->regions)
        if (!kernel->is_reference && !region->is_uniform)
            region->source = prepare(kernel, region->scalar);
}
