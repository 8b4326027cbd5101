/* Builds the levels of flow.h and puts their nodes in order. */
#include "kernels/compiler/backend/analysis/flow.h"

#include "kernels/compiler/ir/bridge.h"

enum { GUESSED_TRIPS = 48 };

struct builder {
    struct arena *arena;
    struct flow *flow;
    struct map levels; /* block -> its innermost level */
};

static struct node *new_node(struct builder *builder, struct level *level, LLVMBasicBlockRef block)
{
    struct node *node = ARENA_NEW(builder->arena, struct node, 1);
    *node = (struct node){.level = level, .block = block};
    return node;
}

static struct level *new_level(struct builder *builder)
{
    struct level *level = ARENA_NEW(builder->arena, struct level, 1);
    level->weight = 1;
    list_append(builder->arena, &builder->flow->levels, level);
    list_append(builder->arena, &level->nodes, new_node(builder, level, NULL));
    return level;
}

static struct level *level_of(const struct builder *builder, LLVMBasicBlockRef block)
{
    struct level *level = map_get(&builder->levels, block);
    return level ? level : builder->flow->top;
}

/* A loop that has been unrolled counts in larger steps, and makes fewer rounds. */
static double guess_trips(LLVMBasicBlockRef header, struct bridge_trips trips)
{
    if (trips.exact || (trips.most && trips.most < GUESSED_TRIPS))
        return trips.exact ? trips.exact : (trips.most + 1) / 2.0;
    int64_t least = INT64_MAX, step;
    FOR_PHIS(phi, header)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef next = LLVMGetIncomingValue(phi, i);
            if (ir_opcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
                ir_is_constant(LLVMGetOperand(next, 1), &step) && step > 0 && step < least)
                least = step;
        }
    return least <= 8 ? (double)GUESSED_TRIPS / (double)least : GUESSED_TRIPS;
}

static void add_loop(void *state, LLVMBasicBlockRef const *blocks, unsigned count,
                     struct bridge_trips trips)
{
    struct builder *builder = state;
    struct level *outer = level_of(builder, blocks[0]), *loop = new_level(builder);
    loop->node = new_node(builder, outer, blocks[0]);
    loop->node->loop = loop;
    loop->depth = outer->depth + 1;
    loop->trips = trips.exact;
    loop->most_trips = trips.most;
    loop->weight = outer->weight * guess_trips(blocks[0], trips);
    for (unsigned i = 0; i < count; i++)
        map_put(builder->arena, &builder->levels, blocks[i], loop);
}

/* The node of `level` that holds a block, or NULL if the block is outside. */
static struct node *node_within(const struct builder *builder, const struct level *level,
                                LLVMBasicBlockRef block)
{
    struct node *node = block ? map_get(&builder->flow->nodes, block) : NULL;
    while (node && node->level != level)
        node = node->level->node;
    return node;
}

/* Adds an edge to a node and, where it leaves loops, to their nodes. Until a level is ordered, its
 * list of nodes holds the end alone. */
static struct edge *add_edge(struct builder *builder, struct node *node, LLVMBasicBlockRef from,
                             LLVMBasicBlockRef to)
{
    struct edge *edge = ARENA_NEW(builder->arena, struct edge, 1);
    *edge = (struct edge){.from = from, .to = to, .target = node_within(builder, node->level, to)};
    if (!edge->target && node->level->node)
        edge->outer = add_edge(builder, node->level->node, from, to);
    if (!edge->target || edge_is_back(node, edge))
        edge->target = node->level->nodes.items[0];
    edge->target->incoming_count++;
    list_append(builder->arena, &node->edges, edge);
    return edge;
}

static void add_edges(struct builder *builder, LLVMBasicBlockRef block)
{
    struct node *node = map_get(&builder->flow->nodes, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        add_edge(builder, node, block, LLVMGetSuccessor(branch, i));
    if (!node->edges.count)
        add_edge(builder, node, block, NULL);
}

/* Kahn's topological sort. Until a node is taken, `index` counts the edges into it that are. */
static void order_nodes(struct builder *builder, struct level *level, struct node *first)
{
    struct node *end = level->nodes.items[0];
    struct list ready = {0};
    level->nodes.count = 0;
    list_append(builder->arena, &ready, first);
    while (ready.count) {
        struct node *node = ready.items[--ready.count];
        node->index = level->nodes.count;
        list_append(builder->arena, &level->nodes, node);
        for (unsigned i = node->edges.count; i-- > 0;) {
            struct node *target = ((struct edge *)node->edges.items[i])->target;
            if (target != end && ++target->index == target->incoming_count)
                list_append(builder->arena, &ready, target);
        }
    }
    end->index = level->nodes.count;
    list_append(builder->arena, &level->nodes, end);
}

/* Cooper, Harvey and Kennedy's intersection. One round is enough for an acyclic graph. */
static void find_dominators(struct builder *builder, struct level *level)
{
    FOR_EACH(struct node *, node, level->nodes) {
        if (node->dominator && !node_is_end(node))
            list_append(builder->arena, &node->dominator->dominated, node);
        FOR_EACH(struct edge *, edge, node->edges) {
            struct node *a = node, *b = edge->target->dominator;
            while (a && b && a != b)
                if (a->index > b->index)
                    a = a->dominator;
                else
                    b = b->dominator;
            edge->target->dominator = a;
        }
    }
}

static void find_post_dominators(struct level *level)
{
    struct node *end = level->nodes.items[level->nodes.count - 1];
    for (unsigned i = end->index; i-- > 0;) {
        struct node *node = level->nodes.items[i];
        FOR_EACH(struct edge *, edge, node->edges) {
            struct node *a = edge->target, *b = node->post_dominator;
            while (a && b && a != b)
                if (a->index < b->index)
                    a = a->post_dominator;
                else
                    b = b->post_dominator;
            node->post_dominator = a;
        }
        if (!node->post_dominator)
            node->post_dominator = end;
    }
}

/* Renumbers the nodes in the preorder of the dominator tree, whose children are already in order.
 */
static void order_by_dominance(struct builder *builder, struct level *level)
{
    struct list stack = {0};
    unsigned count = 0;
    list_append(builder->arena, &stack, level->nodes.items[0]);
    while (stack.count) {
        struct node *node = stack.items[--stack.count];
        node->index = count;
        level->nodes.items[count++] = node;
        for (unsigned i = node->dominated.count; i-- > 0;)
            list_append(builder->arena, &stack, node->dominated.items[i]);
    }
}

/* How often an edge is taken, of the times that its node runs. */
static double odds_of(const struct node *node, unsigned edge)
{
    int64_t weights[2];
    if (node->loop || node->edges.count != 2 ||
        !ir_branch_weights(LLVMGetBasicBlockTerminator(node->block), weights))
        return 1.0 / node->edges.count;
    return (double)weights[edge] / (double)(weights[0] + weights[1]);
}

static void find_shares(struct level *level)
{
    ((struct node *)level->nodes.items[0])->share = 1;
    FOR_EACH(struct node *, node, level->nodes) {
        /* A loop's exits are taken once, however often it goes round. */
        unsigned exits = 0;
        FOR_EACH(struct edge *, edge, node->edges)
            exits += edge->outer != NULL;
        FOR_EACH(struct edge *, edge, node->edges)
            if (!edge->outer)
                edge->target->share += node->share * (exits ? 1.0 / (node->edges.count - exits)
                                                            : odds_of(node, edge_index));
    }
}

static void finish_level(struct builder *builder, struct level *level, LLVMBasicBlockRef first)
{
    order_nodes(builder, level, map_get(&builder->flow->nodes, first));
    find_dominators(builder, level);
    order_by_dominance(builder, level);
    find_post_dominators(level);
    find_shares(level);
    FOR_EACH(struct node *, node, level->nodes) {
        node->waiting = ARENA_NEW(builder->arena, uint64_t, level->nodes.count / 64 + 1);
        if (node->loop)
            finish_level(builder, node->loop, node->block);
        else if (!node_is_end(node))
            list_append(builder->arena, &builder->flow->blocks, node);
    }
}

struct flow *flow_build(struct arena *arena, LLVMValueRef function)
{
    struct flow *flow = ARENA_NEW(arena, struct flow, 1);
    struct builder builder = {.arena = arena, .flow = flow};
    flow->function = function;
    flow->top = new_level(&builder);
    bridge_visit_loops(function, add_loop, &builder);
    FOR_BLOCKS(block, function)
        map_put(arena, &flow->nodes, block, new_node(&builder, level_of(&builder, block), block));
    FOR_BLOCKS(block, function)
        add_edges(&builder, block);
    finish_level(&builder, flow->top, LLVMGetEntryBasicBlock(function));
    return flow;
}

bool level_has(const struct level *level, instruction_test *test, const void *context)
{
    FOR_EACH(const struct node *, node, level->nodes)
        if (node->loop && level_has(node->loop, test, context))
            return true;
    FOR_OWN_INSTRUCTIONS(instruction, level)
        if (test(context, instruction))
            return true;
    return false;
}
