/* Builds the loops of flow.h and puts their nodes in order. */
#include "kernels/compiler/backend/analysis/flow.h"

#include "kernels/compiler/ir/bridge.h"

enum { GUESSED_TRIPS = 48 };

struct builder {
    struct arena *arena;
    struct flow *flow;
    struct map loops; /* block -> its innermost loop */
};

static struct node *new_node(struct builder *builder, struct loop *loop, LLVMBasicBlockRef block)
{
    struct node *node = ARENA_NEW(builder->arena, struct node, 1);
    *node = (struct node){.parent = loop, .id = builder->flow->node_count++, .block = block};
    return node;
}

static struct loop *new_loop(struct builder *builder)
{
    struct loop *loop = ARENA_NEW(builder->arena, struct loop, 1);
    *loop = (struct loop){builder->flow, .weight = 1};
    list_append(builder->arena, &builder->flow->loops, loop);
    list_append(builder->arena, &loop->nodes, new_node(builder, loop, NULL));
    return loop;
}

static struct loop *loop_of(const struct builder *builder, LLVMBasicBlockRef block)
{
    struct loop *loop = map_get(&builder->loops, block);
    return loop ? loop : builder->flow->top;
}

/* A loop that has been unrolled counts in larger steps, and makes fewer rounds. */
static double guess_trips(LLVMBasicBlockRef header, struct trips trips)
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
                     struct trips trips)
{
    struct builder *builder = state;
    struct loop *outer = loop_of(builder, blocks[0]), *loop = new_loop(builder);
    loop->node = new_node(builder, outer, blocks[0]);
    loop->node->loop = loop;
    loop->depth = outer->depth + 1;
    loop->trips = trips.exact;
    loop->most_trips = trips.most;
    loop->weight = outer->weight * guess_trips(blocks[0], trips);
    for (unsigned i = 0; i < count; i++) {
        map_put(builder->arena, &builder->loops, blocks[i], loop);
        list_append(builder->arena, &loop->blocks, blocks[i]);
    }
}

/* The node of `loop` that holds a block, or NULL if the block is outside. */
static struct node *node_within(const struct loop *loop, LLVMBasicBlockRef block)
{
    struct node *node = block ? map_get(&loop->flow->nodes, block) : NULL;
    while (node && node->parent != loop)
        node = node->parent->node;
    return node;
}

/* Adds an edge to a node and, where it leaves loops, to their nodes. Until a loop is ordered, its
 * list of nodes holds the end alone. */
static struct edge *add_edge(struct builder *builder, struct node *node, LLVMBasicBlockRef from,
                             LLVMBasicBlockRef to)
{
    struct edge *edge = ARENA_NEW(builder->arena, struct edge, 1);
    *edge = (struct edge){.from = from,
                          .to = to,
                          .target = node_within(node->parent, to),
                          .id = builder->flow->edge_count++};
    if (!edge->target && node->parent->node)
        edge->outer = add_edge(builder, node->parent->node, from, to);
    if (!edge->target || edge_is_back(node, edge))
        edge->target = node->parent->nodes.items[0];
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
static void order_nodes(struct builder *builder, struct loop *loop, struct node *first)
{
    struct node *end = loop->nodes.items[0];
    struct list ready = {0};
    loop->nodes.count = 0;
    list_append(builder->arena, &ready, first);
    while (ready.count) {
        struct node *node = ready.items[--ready.count];
        node->index = loop->nodes.count;
        list_append(builder->arena, &loop->nodes, node);
        for (unsigned i = node->edges.count; i-- > 0;) {
            struct node *target = ((struct edge *)node->edges.items[i])->target;
            if (target != end && ++target->index == target->incoming_count)
                list_append(builder->arena, &ready, target);
        }
    }
    end->index = loop->nodes.count;
    list_append(builder->arena, &loop->nodes, end);
}

/* Cooper, Harvey and Kennedy's intersection. One round is enough for an acyclic graph. */
static void find_dominators(struct builder *builder, struct loop *loop)
{
    FOR_EACH(struct node *, node, loop->nodes) {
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

static void find_post_dominators(struct loop *loop)
{
    struct node *end = loop->nodes.items[loop->nodes.count - 1];
    for (unsigned i = end->index; i-- > 0;) {
        struct node *node = loop->nodes.items[i];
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
static void order_by_dominance(struct builder *builder, struct loop *loop)
{
    struct list stack = {0};
    unsigned count = 0;
    list_append(builder->arena, &stack, loop->nodes.items[0]);
    while (stack.count) {
        struct node *node = stack.items[--stack.count];
        node->index = count;
        loop->nodes.items[count++] = node;
        for (unsigned i = node->dominated.count; i-- > 0;)
            list_append(builder->arena, &stack, node->dominated.items[i]);
    }
}

/* How often an edge is taken, of the times that its node runs. */
static double probability_of(const struct node *node, unsigned edge)
{
    int64_t weights[2];
    if (node->loop || node->edges.count != 2 ||
        !ir_branch_weights(LLVMGetBasicBlockTerminator(node->block), weights))
        return 1.0 / node->edges.count;
    return (double)weights[edge] / (double)(weights[0] + weights[1]);
}

static void find_probabilities(struct loop *loop)
{
    ((struct node *)loop->nodes.items[0])->probability = 1;
    FOR_EACH(struct node *, node, loop->nodes) {
        /* A loop's exits are taken once, however often it goes round. */
        unsigned exits = 0;
        FOR_EACH(struct edge *, edge, node->edges)
            exits += edge->outer != NULL;
        FOR_EACH(struct edge *, edge, node->edges)
            if (!edge->outer)
                edge->target->probability +=
                    node->probability *
                    (exits ? 1.0 / (node->edges.count - exits) : probability_of(node, edge_index));
    }
}

static void finish_loop(struct builder *builder, struct loop *loop, LLVMBasicBlockRef first)
{
    order_nodes(builder, loop, map_get(&builder->flow->nodes, first));
    find_dominators(builder, loop);
    order_by_dominance(builder, loop);
    find_post_dominators(loop);
    find_probabilities(loop);
    FOR_EACH(struct node *, node, loop->nodes) {
        if (node->loop)
            finish_loop(builder, node->loop, node->block);
        else if (!node_is_end(node))
            list_append(builder->arena, &builder->flow->blocks, node);
    }
}

/* LLVM 22's fix-irreducible loses the values of phis when cycles are nested, so it gets none: see
 * emit/workarounds.c. */
static void normalize(struct kernel *kernel, LLVMValueRef function)
{
    kernel_run(kernel, function,
               bridge_is_irreducible(function)
                   ? "lower-switch,unreachableblockelim,reg2mem,fix-irreducible,mem2reg,dce,"
                     "loop-simplify,lcssa"
                   : "lower-switch,unreachableblockelim,loop-simplify,lcssa");
}

const struct flow *flow_build(struct kernel *kernel, LLVMValueRef function)
{
    normalize(kernel, function);
    struct arena *arena = &kernel->arena;
    struct flow *flow = ARENA_NEW(arena, struct flow, 1);
    struct builder builder = {.arena = arena, .flow = flow};
    flow->function = function;
    flow->top = new_loop(&builder);
    evolution_visit_loops(kernel_evolution(kernel, function), add_loop, &builder);
    FOR_BLOCKS(block, function)
        map_put(arena, &flow->nodes, block, new_node(&builder, loop_of(&builder, block), block));
    FOR_BLOCKS(block, function)
        add_edges(&builder, block);
    finish_loop(&builder, flow->top, LLVMGetEntryBasicBlock(function));
    return flow;
}

bool loop_contains(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && node_within(loop, LLVMGetInstructionParent(value));
}
