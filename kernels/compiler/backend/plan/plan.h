/* What the steps of planning tell each other. */
#pragma once

#include "kernels/compiler/backend/plan/cost.h"

/* The best way to run a region as vector code. The score is its cycles, with a penalty for its
 * size. */
struct option {
    struct tile tile;
    struct estimate estimate;
    double score;
    bool may_turn; /* the other dimension is worth a try */
};

/* tiles.c */
bool uses_dimension(const struct kernel *kernel, unsigned dimension);
bool tile_is_allowed(const struct kernel *kernel, const struct region *region, struct tile tile);
/* Along the dimension of the region's tile; of the widest tiles up to `width`, unless that is 0.
 * With no tile allowed it is scalar, with an infinite score. */
struct option best_tile(struct kernel *kernel, const struct region *region, unsigned width);

/* candidates.c */
/* Why the cost model keeps a region scalar, if it does. */
enum scalar_reason weigh_against_scalar(const struct kernel *kernel, const struct region *region,
                                        struct option vector);
/* Applies the variant's choices to the model's options, of which each region has one, and finds the
 * candidates. */
void apply_choices(struct kernel *kernel, struct option *options);
