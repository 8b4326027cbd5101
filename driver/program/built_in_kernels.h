/* The kernels that clCreateProgramWithBuiltInKernels offers, as X(name, major, minor, patch). */
#pragma once

#include "base/buffer.h"

#define WEFT_BUILT_IN_KERNELS(X)                                                                   \
    X(weft_matrix_multiply, 1, 0, 0)                                                               \
    X(weft_sum, 1, 0, 0)                                                                           \
    X(weft_prefix_sum, 1, 0, 0)

/* Fills the empty `source` with a program of the kernels in `names`, which has semicolons between
 * them. Returns false, and leaves it empty, if one is unknown. */
bool built_in_kernels_source(const char *names, struct buffer *source);
