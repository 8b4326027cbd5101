/* The passes that choose how each region runs. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool estimate_scalar_code(struct kernel *kernel, struct region *region);
bool choose_packed_copy(struct kernel *kernel);
bool let_parts_join(struct kernel *kernel);
bool plan_regions(struct kernel *kernel);
