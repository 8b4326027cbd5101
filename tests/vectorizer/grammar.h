/* Random kernels grow from lists of templates, which end with NULL. In a template, `%` and a
 * letter stands for:
 *
 *   e an expression    i an index, mostly regular    c a condition    u a uniform expression
 *   v a variable       k a small number              b a block        L a loop's block
 *   B a block that the whole group runs              S a block that a part of a sub-group runs
 *   g blocks that jump to each other at random       G such blocks, for the whole group
 *   R a block of one round of a loop (outlines.c)    V a block of arithmetic on vector types
 *   p a pattern of local ids                         m a value that is the same in every group
 *   n this statement's number                        % itself
 *
 * `%{one two}` stands for one of its words. Expressions have no side effects.
 *
 * The templates that belong to no feature are also C, with random/host_builtins.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

extern const char *const uniform_leaves[], *const leaves[], *const group_leaves[];
/* The first three indices hold no template. */
extern const char *const indices[], *const expressions[], *const conditions[];
extern const char *const simple_statements[], *const compound_statements[];
extern const char *const loop_statements[], *const barrier_statements[];
/* Control flow around %B, which the whole group takes alike. */
extern const char *const convergent_statements[];

enum feature_name {
    IMAGES,
    HALVES,
    SUB_GROUPS,
    COLLECTIVES,
    POINTERS,
    ATOMICS,
    PACKED_INTEGERS,
    ROUNDED_REALS,
    FEATURE_COUNT
};

/* What an optional part of the language adds. Any member may be NULL. */
struct feature {
    const char *file;        /* in random/, with the functions and macros of its templates */
    const char *start, *end; /* of the kernel's body */
    const char *const *expressions, *const *statements;
    const char *const *group_statements; /* for %B */
};

extern const struct feature features[FEATURE_COUNT];
/* For %S. Only the second list nests. */
extern const char *const lane_statements[], *const compound_lane_statements[];

/* The whole body of a kernel, in a form that one of the vectorizer's axes or layouts needs and that
 * chance would seldom give. */
struct outline {
    const char *body;
    size_t local_sizes[3][2], groups; /* one of the three; and how many there are */
    bool is_also_c;
};

enum { OUTLINE_COUNT = 11 };
extern const struct outline outlines[OUTLINE_COUNT];
/* For %R and %V. Only the second list of each nests. */
extern const char *const round_statements[], *const compound_round_statements[];
extern const char *const vector_statements[], *const compound_vector_statements[];
extern const char *const id_patterns[], *const invariant_reals[];
