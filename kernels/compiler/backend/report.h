/* The vectorizer's account of its choices. */
#pragma once

#include "accesses.h"

void report_scalar(const struct kernel *kernel, const struct region *region);
void report_vector(const struct region *region, const struct shapes *shapes,
                   const struct map *accesses);
