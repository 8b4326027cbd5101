/* Seeded random kernels without races or undefined behaviour, so that all widths must agree.
 *
 * Each is `kernel void run(global uint *out, global const uint *in, uint n, uint m)`, and some also
 * take the images of random_images.h. `in` has n = INPUT_WORDS words. `out` has SUM_WORDS, the
 * CELLS of random/atomics.cl, and then ITEM_WORDS for each work-item. It starts as zeros, but for
 * the cells from LOW_CELLS on, whose bytes are HIGH_BYTE. Built with -DREFERENCE, a kernel gives
 * the same results without using sub-groups. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { INPUT_WORDS = 1000, SUM_WORDS = 8, ITEM_WORDS = 24 };
enum { ROW_CELLS = 32, LOW_CELLS = 24 * ROW_CELLS, CELLS = 36 * ROW_CELLS, HIGH_BYTE = 0x7B };
enum { SHARED_WORDS = SUM_WORDS + 2 * CELLS };

struct random_kernel {
    char *source;        /* to free */
    const char *version; /* for -cl-std */
    unsigned dimensions;
    size_t offset[3], global_size[3], local_size[3];
    uint32_t m;
    bool has_images;
};

/* A seed's last digit, if it is an `enum feature_name`, is a feature that the kernel has for sure.
 * But if the digit before it is 7 or more, it picks one of the outlines instead. */
struct random_kernel generate_kernel(uint64_t seed);
/* The other kernels have no feature, and start with an arbitrary control-flow graph. They and most
 * outlines are also C, with random/host_builtins.h. */
bool is_also_c(uint64_t seed);
