#include "kernels/compiler/backend/simplify/updates.h"

#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/ir/debug_bridge.h"

struct search {
    struct arena *arena;
    const struct loop *loop;
    LLVMValueRef phi;
    struct list members; /* what depends on the phi, and leads back to it */
    struct map is_member;
};

static void find_members(struct search *search, LLVMValueRef next)
{
    struct list dependents = {0};
    struct map depends = {0};
    list_add_once(search->arena, &dependents, &depends, search->phi);
    FOR_EACH(LLVMValueRef, value, dependents)
        FOR_USERS(user, value)
            if (loop_contains(search->loop, user))
                list_add_once(search->arena, &dependents, &depends, user);
    if (map_get(&depends, next))
        list_add_once(search->arena, &search->members, &search->is_member, next);
    FOR_EACH(LLVMValueRef, member, search->members)
        FOR_OPERANDS(operand, member)
            if (map_get(&depends, operand))
                list_add_once(search->arena, &search->members, &search->is_member, operand);
}

/* Whether one round can go from one node to another. */
static bool reaches(struct arena *arena, const struct node *from, const struct node *to)
{
    bool *reached = ARENA_NEW(arena, bool, from->parent->nodes.count);
    reached[from->index] = true;
    FOR_EACH(const struct node *, node, from->parent->nodes)
        FOR_EACH(const struct edge *, edge, node->edges)
            reached[edge->target->index] |= reached[node->index];
    return reached[to->index];
}

/* Whether a phi takes the chain's result on just those ways that lead through the chain. */
static bool passes_result_on(struct search *search, LLVMValueRef phi, LLVMValueRef result)
{
    const struct node *site = flow_node(search->loop->flow, result);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        const struct node *from = map_get(&search->loop->flow->nodes, LLVMGetIncomingBlock(phi, i));
        if (value == result || (phi == search->phi && from->block != loop_latch(search->loop)))
            continue;
        if (!LLVMIsAPHINode(value) || !map_get(&search->is_member, value) ||
            from->parent != search->loop ||
            (reaches(search->arena, flow_node(search->loop->flow, value), site) &&
             reaches(search->arena, site, from)))
            return false;
    }
    return true;
}

static bool is_link(const struct search *search, const struct update *update, LLVMValueRef member)
{
    FOR_OPERANDS(operand, member)
        if (map_get(&search->is_member, operand)
                ? LLVMIsAPHINode(operand) && operand != update->phi
                : update->feeds_rounds && loop_contains(search->loop, operand))
            return false;
    return !bridge_reads_memory(member) && !bridge_writes_memory(member);
}

struct update *find_update(struct kernel *kernel, const struct loop *loop, LLVMValueRef phi)
{
    struct search search = {&kernel->arena, loop, .phi = phi};
    struct update *update = ARENA_NEW(&kernel->arena, struct update, 1);
    LLVMValueRef next = ir_incoming(phi, loop_latch(loop)), link = NULL;
    update->phi = phi;
    find_members(&search, next);
    FOR_EACH(LLVMValueRef, member, search.members) {
        link = LLVMIsAPHINode(member) ? link : member;
        if (flow_node(loop->flow, member)->parent != loop)
            return NULL;
        FOR_USERS(user, member) {
            bool is_inside = loop_contains(loop, user);
            if (!map_get(&search.is_member, user) && member != (is_inside ? phi : next))
                return NULL;
            update->feeds_rounds |= is_inside && !map_get(&search.is_member, user);
        }
    }
    if (!link || !map_get(&search.is_member, phi))
        return NULL;
    FOR_INSTRUCTIONS(member, LLVMGetInstructionParent(link))
        if (map_get(&search.is_member, member) && !LLVMIsAPHINode(member))
            list_append(&kernel->arena, &update->chain, link = member);
    FOR_EACH(LLVMValueRef, member, search.members)
        if (LLVMIsAPHINode(member)
                ? !passes_result_on(&search, member, link) ||
                      (member != phi &&
                       (update->feeds_rounds || !flow_node(loop->flow, member)->index))
                : LLVMGetInstructionParent(member) != LLVMGetInstructionParent(link) ||
                      !is_link(&search, update, member))
            return NULL;
    return update;
}

/* The updates that one call makes. */
struct site {
    LLVMValueRef call;
    struct list updates;
    struct list inputs; /* the call's arguments */
    struct map inside;  /* a value -> what stands for it in the function */
};

static void add_to_site(struct arena *arena, struct site *site, struct update *update)
{
    list_append(arena, &site->updates, update);
    map_put(arena, &site->inside, update->phi, update->phi);
    FOR_EACH(LLVMValueRef, link, update->chain) {
        FOR_OPERANDS(operand, link) {
            if (!LLVMIsAConstant(operand) && !map_get(&site->inside, operand))
                list_append(arena, &site->inputs, operand);
            map_put(arena, &site->inside, operand, operand);
        }
        map_put(arena, &site->inside, link, link);
    }
}

static LLVMValueRef declare(struct kernel *kernel, struct site *site, LLVMTypeRef result)
{
    LLVMTypeRef *types = ARENA_NEW(&kernel->arena, LLVMTypeRef, site->inputs.count);
    FOR_EACH(LLVMValueRef, input, site->inputs)
        types[input_index] = LLVMTypeOf(input);
    LLVMValueRef function =
        LLVMAddFunction(kernel->ir.module, "weft.update",
                        LLVMFunctionType(result, types, site->inputs.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, "alwaysinline");
    ir_add_attribute(function, "nounwind");
    /* A copy of the call in each arm of a branch would take the lanes out of order. */
    ir_add_attribute(function, "convergent");
    FOR_EACH(LLVMValueRef, input, site->inputs)
        map_put(&kernel->arena, &site->inside, input, LLVMGetParam(function, input_index));
    return function;
}

/* Returns the call. For a variable that feeds the rounds, its result is the old value. */
static LLVMValueRef outline(struct kernel *kernel, struct site *site)
{
    struct ir *ir = &kernel->ir;
    const struct update *first = site->updates.items[0];
    LLVMValueRef function =
        declare(kernel, site, first->feeds_rounds ? LLVMTypeOf(first->phi) : ir->none);
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    FOR_EACH(const struct update *, update, site->updates) {
        LLVMValueRef cell = ir_offset(ir, LLVMGetParam(function, 0), update->cell);
        LLVMValueRef value = ir_load(ir, LLVMTypeOf(update->phi), cell, 1);
        map_put(&kernel->arena, &site->inside, update->phi, value);
        FOR_EACH(LLVMValueRef, link, update->chain) {
            value = ir_copy(ir, link, NULL);
            FOR_OPERANDS(operand, link)
                LLVMSetOperand(value, operand_index, map_get(&site->inside, operand));
            map_put(&kernel->arena, &site->inside, link, value);
        }
        ir_store(ir, value, cell, 1);
    }
    LLVMBuildRet(ir->builder, first->feeds_rounds ? map_get(&site->inside, first->phi) : NULL);
    bridge_strip_debug_information(function);
    if (first->feeds_rounds)
        ir_after(ir, first->phi);
    else
        ir_before(ir, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(first->chain.items[0])));
    return ir_call(ir, function, (LLVMValueRef *)site->inputs.items, site->inputs.count);
}

/* Returns its offset in the group's state. The loop's first and last values pass through it. */
static LLVMValueRef make_cell(struct kernel *kernel, const struct loop *loop, LLVMValueRef phi)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef state = LLVMGetParam(kernel->item, PARAMETER_STATE_OUT);
    LLVMValueRef offset = ir_constant(ir->i64, (int64_t)kernel->memory.state_bytes);
    kernel->memory.state_bytes += ir_bytes(ir, LLVMTypeOf(phi));
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    ir_store(ir, ir_incoming(phi, loop_preheader(loop)), ir_offset(ir, state, offset), 1);
    FOR_PHIS(result, loop_exit(loop))
        if (LLVMGetOperand(result, 0) == ir_incoming(phi, loop_latch(loop))) {
            ir_after(ir, result);
            ir_replace(result, ir_load(ir, LLVMTypeOf(phi), ir_offset(ir, state, offset), 1));
        }
    return offset;
}

void outline_updates(struct kernel *kernel, const struct loop *loop, struct list updates)
{
    struct arena *arena = &kernel->arena;
    struct map site_of = {0};
    struct list sites = {0};
    FOR_EACH(struct update *, update, updates) {
        update->cell = make_cell(kernel, loop, update->phi);
        void *key = update->feeds_rounds ? (void *)update
                                         : LLVMGetInstructionParent(update->chain.items[0]);
        struct site *site = map_ensure(arena, &site_of, key, sizeof *site);
        if (!site->updates.count) {
            list_append(arena, &sites, site);
            list_append(arena, &site->inputs, LLVMGetParam(kernel->item, PARAMETER_STATE_OUT));
        }
        add_to_site(arena, site, update);
    }
    FOR_EACH(struct site *, site, sites)
        site->call = outline(kernel, site);
    FOR_EACH(struct site *, site, sites)
        FOR_EACH(struct update *, update, site->updates)
            ir_replace(update->phi,
                       update->feeds_rounds ? site->call : LLVMGetPoison(LLVMTypeOf(update->phi)));
}
