/* The order in which vector code visits a flow's nodes: Moll and Hack, "Partial Control-Flow
 * Linearization", PLDI 2018. Lanes that part at a divergent branch wait at their targets until the
 * code gets there, while a uniform branch stays a branch. It depends on the shapes, which own it.
 */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

struct route {
    bool is_divergent; /* lanes may leave the node by different edges, or a loop at different times
                        */
    bool is_join;      /* lanes may reach it by different edges or at different times */
    bool is_past_effects;    /* some way to it has done what cannot be done again */
    uint64_t *waiting;       /* the set of later nodes at which lanes may be waiting */
    const struct node *skip; /* the first of those, or NULL: where to go if no lane is here */
};

struct linearization {
    struct route *routes; /* by a node's id */
    /* By an edge's id, where vector code goes on: the target, or an earlier node where lanes wait.
     */
    const struct node **next;
};

struct linearization linearization_create(struct arena *arena, const struct flow *flow);
/* Call these for a loop, then for each of its nodes in order, until `changed` stays as it is. */
void linearize_begin(struct linearization order, const struct loop *loop);
void linearize_node(struct linearization order, const struct node *node, bool diverges,
                    bool *changed);
