/* Phis that pass a value from one to the next, as those of one variable in the source do, can keep
 * it in one place: they form a web. Each edge into a web changes only its own lanes, so an edge
 * that merely passes the value on needs no blend. */
#pragma once

#include "kernels/compiler/backend/analysis/shapes.h"

struct web {
    struct list phis;          /* at most one for each block */
    const struct node *anchor; /* dominates them, and runs only while no lane has a value there */
};

struct webs {
    struct map of_phi;   /* only where sharing saves blends */
    struct map anchored; /* node -> struct list of webs */
};

struct webs find_webs(const struct shapes *shapes);
/* Whether the lanes that come to a phi of a web from a block have its value there already. */
bool is_passed_on(const struct webs *webs, LLVMValueRef phi, LLVMBasicBlockRef from);
