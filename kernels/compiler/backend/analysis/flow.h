/* A function's control flow as nested acyclic graphs, and its partial linearization: Moll and Hack,
 * "Partial Control-Flow Linearization", PLDI 2018.
 *
 * The function and each of its loops is a level. A level's nodes are its blocks and its inner
 * loops, ordered so that edges go forward and each node is followed by those that it dominates. The
 * last node, the end, stands for the back edge, the exits and returning.
 *
 * Vector code visits the nodes in that order. Lanes that part at a divergent branch wait at their
 * targets until their turn comes, while a uniform branch stays a branch. */
#pragma once

#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"

struct edge {
    LLVMBasicBlockRef from, to; /* `to` is NULL for a return */
    struct node *target;        /* `to`'s node on this level, or the end */
    struct edge *outer;         /* an exit, as an edge of its loop's node */
    struct node *next; /* where vector code goes on: the target, or an earlier waiting node */
};

struct node {
    struct level *level;
    unsigned index;
    LLVMBasicBlockRef block; /* a loop's header; NULL for the end */
    struct level *loop;      /* NULL for a plain block */
    struct list edges;       /* in the order of the branch's successors, or a loop's exits */
    unsigned incoming_count;
    struct node *dominator, *post_dominator;
    struct list dominated;
    double
        share; /* of its level's rounds that reach it: even odds, unless a branch states its own */

    /* The rest depends on the shapes. */
    bool is_divergent;    /* lanes may leave it by different edges, or a loop at different times */
    bool is_join;         /* lanes may reach it by different edges or at different times */
    uint64_t *waiting;    /* the set of later nodes at which lanes may be waiting */
    struct node *skip;    /* the first of those, or NULL: where to go if no lane is here */
    bool is_past_effects; /* some way to it has done what cannot be done again */
};

struct level {
    struct node *node; /* in the enclosing level; NULL for the function */
    struct list nodes;
    unsigned depth;
    unsigned trips;      /* 0 unless constant */
    unsigned most_trips; /* 0 unless bounded by a constant */
    double weight;       /* a guess at how often its blocks run */
};

struct flow {
    LLVMValueRef function;
    struct level *top;
    struct map nodes;   /* block -> the node of that block alone */
    struct list blocks; /* those nodes, in the order of execution */
    struct list levels;
};

/* The function has been through normalize_flow(). */
struct flow *flow_build(struct arena *arena, LLVMValueRef function);

static inline struct node *flow_node(const struct flow *flow, LLVMValueRef instruction)
{
    return map_get(&flow->nodes, LLVMGetInstructionParent(instruction));
}

static inline bool node_is_end(const struct node *node)
{
    return !node->block;
}

/* The instructions of a level, without those of its inner loops. */
#define FOR_OWN_INSTRUCTIONS(name, level)                                                          \
    FOR_EACH(const struct node *, name##_node, (level)->nodes)                                     \
        if (!name##_node->loop && !node_is_end(name##_node))                                       \
            FOR_INSTRUCTIONS(name, name##_node->block)

static inline bool edge_is_back(const struct node *node, const struct edge *edge)
{
    return node->level->node && edge->to == node->level->node->block;
}

/* Whether a block's branch can leave its loop. */
static inline bool node_is_exit(const struct node *node)
{
    FOR_EACH(const struct edge *, edge, node->edges)
        if (edge->outer)
            return true;
    return false;
}

typedef bool instruction_test(const void *context, LLVMValueRef instruction);
/* Whether an instruction of a level, or of a loop inside it, passes the test. */
bool level_has(const struct level *level, instruction_test *test, const void *context);

/* Forgets which nodes are divergent and which are joins. */
void linearize_reset(struct flow *flow);
/* Call these for a level, then for each of its nodes in order, until `changed` stays as it is. */
void linearize_begin(struct level *level);
void linearize_node(struct node *node, bool diverges, bool *changed);

/* Whether the lanes that reach a node are exactly those that ran its dominator. */
bool node_inherits_mask(const struct node *node);
/* Whether every lane that entered the function is there whenever the node runs. */
bool node_has_all_lanes(const struct node *node);
