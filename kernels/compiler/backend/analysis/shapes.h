/* How each value differs among the work-items of a tile: after Karrenberg and Hack, "Whole-Function
 * Vectorization", CGO 2011.
 *
 * A value is varying, or it is strided: in each row, a scalar base plus the column times a
 * constant. A strided value is uniform if its stride is 0 and the rows agree. Shapes speak of
 * active lanes only. A guarded value is strided unless something rare happens inside the tile, such
 * as an index that wraps around or is clamped; its guard tests for that at run time. */
#pragma once

#include "kernels/compiler/backend/analysis/linearize.h"

struct shape {
    bool is_varying;
    bool is_guarded;
    bool rows_differ;
    bool follows_group; /* it depends on where the group lies, and not on local ids alone */
    int64_t stride;     /* in bytes, for a pointer */
};

struct shapes {
    struct kernel *kernel;
    const struct flow *flow;
    struct tile tile;
    struct linearization order;
    struct map values; /* instruction -> struct value_facts */
    struct map effects;
    bool changed, can_restart;
};

/* Also linearizes the flow. Code that `may_bail_out` of a tile, as long as it has had no effect,
 * takes guards and bounds checks for granted instead of carrying code for the other case. */
struct shapes *shapes_analyse(struct kernel *kernel, const struct flow *flow, struct tile tile,
                              bool may_bail_out);
/* For choices that are made before a region has its tile. */
struct shapes *shapes_of_sample_tile(struct kernel *kernel, const struct flow *flow,
                                     unsigned dimension);
/* Finds what is uniform across a whole work-group. Everything else is varying. */
struct shapes *shapes_of_group(struct kernel *kernel, const struct flow *flow);

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value);
/* Whether the code bails out at an access if its guard fails, or at a branch if its lanes disagree.
 */
bool shapes_bail_out_at(const struct shapes *shapes, LLVMValueRef instruction);
/* What a parameter grows by from the first row to another. */
int64_t shapes_row_offset(const struct shapes *shapes, unsigned parameter, unsigned row);

/* Whether the lanes that reach a node are exactly those that ran its dominator. */
bool node_inherits_mask(const struct shapes *shapes, const struct node *node);
/* Whether every lane that entered the function is there whenever the node runs. */
bool node_has_all_lanes(const struct shapes *shapes, const struct node *node);

static inline const struct route *route_of(const struct shapes *shapes, const struct node *node)
{
    return &shapes->order.routes[node->id];
}

static inline const struct node *next_node(const struct shapes *shapes, const struct edge *edge)
{
    return shapes->order.next[edge->id];
}

static inline bool shape_is_exact(struct shape shape)
{
    return !shape.is_varying && !shape.is_guarded;
}

/* The same all along each row. */
static inline bool shape_is_row_uniform(struct shape shape)
{
    return !shape.is_varying && shape.stride == 0;
}

static inline bool shape_is_uniform(struct shape shape)
{
    return shape_is_exact(shape) && shape.stride == 0 && !shape.rows_differ;
}

/* How an arithmetic instruction's base and guard follow from those of its operands. */
enum stride_rule {
    RULE_NONE,      /* it is varying */
    RULE_LINEAR,    /* the same operation on the bases */
    RULE_EXTEND,    /* if the operand does not wrap */
    RULE_COMPARE,   /* row-uniform, if the answer is the same at both ends of the row */
    RULE_CLAMP,     /* a minimum or maximum is its strided operand, if so at both ends */
    RULE_SELECT,    /* likewise a selection */
    RULE_SCALE,     /* a division that the stride is a multiple of, if the dividend does not wrap */
    RULE_QUOTIENT,  /* row-uniform, if the same at both ends */
    RULE_REMAINDER, /* strided, if the quotient is the same at both ends */
    RULE_KEEP_BITS, /* strided, if the bits that differ along the row pass unchanged */
    RULE_FLIP_BITS, /* reversed, if they are all inverted */
    RULE_DROP_BITS, /* row-uniform, if they are all cleared */
};

struct stride {
    enum stride_rule rule;
    unsigned carrier; /* the strided operand */
    int64_t stride;
};

/* A minimum or maximum of integers. */
bool is_clamp(LLVMValueRef call);
struct stride stride_of(const struct shapes *shapes, LLVMValueRef instruction);
