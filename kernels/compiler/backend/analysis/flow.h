/* A function's control flow as nested acyclic graphs. Nothing changes a flow once it is built.
 *
 * The function itself counts as a loop of depth 0. A loop's nodes are its blocks and its inner
 * loops, ordered so that edges go forward and each node is followed by those that it dominates. The
 * last node, the end, stands for the back edge, the exits and returning. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

struct edge {
    LLVMBasicBlockRef from, to; /* `to` is NULL for a return */
    struct node *target;        /* `to`'s node in the same loop, or the end */
    struct edge *outer;         /* an exit, as an edge of its loop's node */
    unsigned id;                /* below the flow's `edge_count` */
};

struct node {
    struct loop *parent;
    unsigned index, id;      /* its place in its parent; a number below the flow's `node_count` */
    LLVMBasicBlockRef block; /* a loop's header; NULL for the end */
    struct loop *loop;       /* NULL for a plain block */
    struct list edges;       /* in the order of the branch's successors, or a loop's exits */
    unsigned incoming_count;
    struct node *dominator, *post_dominator;
    struct list dominated;
    double
        probability; /* that a round of its parent reaches it; branches are even unless weighted */
};

struct loop {
    const struct flow *flow;
    struct node *node; /* in the enclosing loop; NULL for the function */
    struct list nodes;
    struct list blocks; /* LLVM's, with those of its inner loops; none for the function */
    unsigned depth;
    unsigned trips;      /* 0 unless constant */
    unsigned most_trips; /* 0 unless bounded by a constant */
    double weight;       /* a guess at how often its blocks run */
};

struct flow {
    LLVMValueRef function;
    struct loop *top;
    struct map nodes;   /* block -> the node of that block alone */
    struct list blocks; /* those nodes, in the order of execution */
    struct list loops;
    unsigned node_count, edge_count;
};

/* First gives the function the form that a flow needs: no switch, no unreachable block, and loops
 * with one entry, a preheader, one latch, exits of their own and phis for the values that leave. */
const struct flow *flow_build(struct kernel *kernel, LLVMValueRef function);

static inline struct node *flow_node(const struct flow *flow, LLVMValueRef instruction)
{
    return map_get(&flow->nodes, LLVMGetInstructionParent(instruction));
}

static inline bool node_is_end(const struct node *node)
{
    return !node->block;
}

static inline bool node_dominates(const struct node *first, const struct node *node)
{
    while (node && node != first)
        node = node->dominator ? node->dominator : node->parent->node;
    return node;
}

/* The instructions of a loop, without those of its inner loops. */
#define FOR_OWN_INSTRUCTIONS(name, owner)                                                          \
    FOR_EACH(const struct node *, name##_node, (owner)->nodes)                                     \
        if (!name##_node->loop && !node_is_end(name##_node))                                       \
            FOR_INSTRUCTIONS(name, name##_node->block)

/* And with them, in no particular order. */
#define FOR_LOOP_INSTRUCTIONS(name, owner)                                                         \
    FOR_EACH(LLVMBasicBlockRef, name##_block, (owner)->blocks)                                     \
        FOR_INSTRUCTIONS(name, name##_block)

static inline bool edge_is_back(const struct node *node, const struct edge *edge)
{
    return node->parent->node && edge->to == node->parent->node->block;
}

/* Whether a block's branch can leave its loop. */
static inline bool node_is_exit(const struct node *node)
{
    FOR_EACH(const struct edge *, edge, node->edges)
        if (edge->outer)
            return true;
    return false;
}

/* Whether a value is an instruction of a loop, or of a loop inside it. */
bool loop_contains(const struct loop *loop, LLVMValueRef value);
