/* The vectorizer's account of its choices. */
#pragma once

#include "kernels/compiler/backend/analysis/accesses.h"

void report_barriers(struct kernel *kernel);
void report_scalar(struct kernel *kernel, const struct region *region);
void report_vector(const struct region *region, const struct shapes *shapes,
                   const struct map *accesses);
/* Adds the finished IR and the assembly, if they were asked for. */
bool report_code(struct kernel *kernel);
