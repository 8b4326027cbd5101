#include "kernels/compiler/backend/widen/phi_webs.h"

/* How many blocks a value is followed through. */
enum { MOST_BLOCKS = 64 };

static LLVMValueRef member_in(const struct webs *webs, const struct web *web,
                              LLVMBasicBlockRef block)
{
    FOR_PHIS(phi, block)
        if (map_get(&webs->of_phi, phi) == web)
            return phi;
    return NULL;
}

static bool is_among(LLVMBasicBlockRef block, const LLVMBasicBlockRef *blocks, unsigned count)
{
    while (count && blocks[count - 1] != block)
        count--;
    return count;
}

/* No way from the source to the phi may pass another member. */
bool is_passed_on(const struct webs *webs, LLVMValueRef phi, LLVMBasicBlockRef from)
{
    const struct web *web = map_get(&webs->of_phi, phi);
    LLVMValueRef source = ir_incoming(phi, from);
    if (map_get(&webs->of_phi, source) != web)
        return false;
    LLVMBasicBlockRef blocks[MOST_BLOCKS] = {from};
    for (unsigned i = 0, count = 1; i < count; i++) {
        if (blocks[i] == LLVMGetInstructionParent(source))
            continue;
        if (member_in(webs, web, blocks[i]))
            return false;
        FOR_USERS(branch, LLVMBasicBlockAsValue(blocks[i])) {
            if (is_among(LLVMGetInstructionParent(branch), blocks, count))
                continue;
            if (count == MOST_BLOCKS)
                return false;
            blocks[count++] = LLVMGetInstructionParent(branch);
        }
    }
    return true;
}

static void merge(struct arena *arena, struct webs *webs, struct web *a, struct web *b)
{
    struct web *small = a->phis.count < b->phis.count ? a : b, *large = small == a ? b : a;
    FOR_EACH(LLVMValueRef, phi, small->phis)
        if (member_in(webs, large, LLVMGetInstructionParent(phi)))
            return;
    FOR_EACH(LLVMValueRef, phi, small->phis) {
        list_append(arena, &large->phis, phi);
        map_put(arena, &webs->of_phi, phi, large);
    }
    small->phis.count = 0;
}

/* By itself, a phi blends only where lanes join, and not for the first lanes that come. */
static bool saves_blends(const struct shapes *shapes, const struct webs *webs,
                         const struct web *web)
{
    const struct flow *flow = shapes->flow;
    double apart = 0, together = 0;
    FOR_EACH(LLVMValueRef, phi, web->phis) {
        const struct node *node = flow_node(flow, phi);
        bool is_first = true;
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            const struct node *from = map_get(&flow->nodes, LLVMGetIncomingBlock(phi, i));
            if (is_first && from->parent == node->parent)
                is_first = false;
            else if (route_of(shapes, node)->is_join)
                apart += from->parent->weight;
            if (!is_passed_on(webs, phi, from->block))
                together += from->parent->weight;
        }
    }
    return together < apart;
}

/* In the dominator tree, where a loop's node stands above its header. */
static const struct node *ancestor(const struct node *node)
{
    return node->dominator ? node->dominator : node->parent->node;
}

static const struct node *common_ancestor(const struct node *a, const struct node *b)
{
    while (a != b) {
        bool are_siblings = a->parent == b->parent;
        if (are_siblings ? a->index > b->index : a->parent->depth >= b->parent->depth)
            a = are_siblings ? ancestor(a) : a->parent->node;
        else
            b = are_siblings ? ancestor(b) : b->parent->node;
    }
    return a;
}

static void anchor(struct arena *arena, const struct flow *flow, struct webs *webs, struct web *web)
{
    FOR_EACH(LLVMValueRef, phi, web->phis) {
        const struct node *node = flow_node(flow, phi);
        /* A header gets its first values before its loop is entered. */
        node = ancestor(node->index ? node : node->parent->node);
        web->anchor = web->anchor ? common_ancestor(web->anchor, node) : node;
    }
    if (!map_get(&webs->anchored, web->anchor))
        map_put(arena, &webs->anchored, web->anchor, ARENA_NEW(arena, struct list, 1));
    list_append(arena, map_get(&webs->anchored, web->anchor), web);
}

struct webs find_webs(const struct shapes *shapes)
{
    struct arena *arena = &shapes->kernel->arena;
    struct webs webs = {0};
    struct list phis = {0}, all = {0};
    FOR_EACH(const struct node *, node, shapes->flow->blocks)
        FOR_PHIS(phi, node->block)
            if (shape_of(shapes, phi).is_varying) {
                struct web *web = ARENA_NEW(arena, struct web, 1);
                list_append(arena, &web->phis, phi);
                map_put(arena, &webs.of_phi, phi, web);
                list_append(arena, &phis, phi);
                list_append(arena, &all, web);
            }
    FOR_EACH(LLVMValueRef, phi, phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            struct web *other = map_get(&webs.of_phi, LLVMGetIncomingValue(phi, i));
            if (other && other != map_get(&webs.of_phi, phi))
                merge(arena, &webs, map_get(&webs.of_phi, phi), other);
        }
    FOR_EACH(struct web *, web, all) {
        if (web->phis.count > 1 && saves_blends(shapes, &webs, web))
            anchor(arena, shapes->flow, &webs, web);
        else
            FOR_EACH(LLVMValueRef, phi, web->phis)
                map_put(arena, &webs.of_phi, phi, NULL);
    }
    return webs;
}
