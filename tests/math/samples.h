/* The floating-point formats, and the operands on which the math functions are tried. */
#pragma once

#include <stddef.h>

struct format {
    const char *name;
    const char *bits_type; /* the unsigned integer of its size */
    int fraction_bits;
    int bias;
};

extern const struct format half_format, float_format, double_format;

/* The exponent of the last place of a number whose own exponent is given. */
int last_place(const struct format *format, long exponent);
double round_to_format(const struct format *format, double value);
double smallest_normal(const struct format *format);

/* Each number is exact in its format. */
struct sample {
    double x, y, z;
    int n;
};

/* Every pair of edge values and then seeded ones, in a block to free. Unlike magnitudes lie side by
 * side, so that rare inputs share their SIMD registers with ordinary ones. */
struct sample *make_samples(const struct format *format, size_t seeded, size_t *count);
