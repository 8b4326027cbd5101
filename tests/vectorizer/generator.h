/* Seeded random kernels without races or undefined behaviour, so that all widths must agree.
 *
 * Each is `kernel void run(global uint *out, global const uint *in, uint n, uint m)`. `in` has
 * n = INPUT_WORDS words, and `out` has SHARED_WORDS and then ITEM_WORDS for each work-item. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { INPUT_WORDS = 1000, SHARED_WORDS = 8, ITEM_WORDS = 24 };

struct random_kernel {
    char *source; /* to free */
    unsigned dimensions;
    size_t offset[3], global_size[3], local_size[3];
    uint32_t m;
};

struct random_kernel generate_kernel(uint64_t seed);
