/* What the steps of planning tell each other. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* One way to run a region. The score is its cycles, with a penalty for its size. */
struct choice {
    struct tile tile;
    double cycles, score;
    bool is_irregular;
    enum rival rival;
    unsigned postponed_width; /* of vector code that is left to the challenger, or 0 */
};

/* tiles.c */

bool uses_dimension(const struct kernel *kernel, unsigned dimension);
bool tile_is_allowed(const struct kernel *kernel, struct tile tile);
/* Along the kernel's lane dimension. With no tile allowed it is scalar, with an infinite score. */
struct choice best_tile(struct kernel *kernel, const struct region *region);

/* alternatives.c */

/* Whether every width gives the same bits, so that the driver may switch between versions. */
bool is_tunable(const struct kernel *kernel);
struct choice weigh_against_scalar(const struct kernel *kernel, const struct region *region,
                                   struct choice vector);
/* `choices` has one for each region. */
void suggest_challenger(struct kernel *kernel, const struct choice *choices);
