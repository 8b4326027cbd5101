/* Finds the instructions after which a tile cannot be run again from its start. A plain store is
 * none of them unless it may overwrite what the tile has read: de Kruijf, Sankaralingam and Jha,
 * "Static Analysis and Compiler Design for Idempotent Processing", PLDI 2012. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

/* The set of those instructions, and of the outermost loops that hold any. */
struct map find_effects(struct kernel *kernel, const struct flow *flow);
