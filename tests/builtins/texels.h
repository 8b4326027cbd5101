/* A plain model of image formats and samplers, written from the specification. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

struct picture {
    cl_image_format format;
    int dimensions;
    int size[3]; /* the last counts planes or layers */
    unsigned char *bytes;
};

struct sampling {
    bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

size_t texel_size(cl_image_format format);

/* The last letters of the functions that read and write the format: "f", "i" or "ui". */
const char *function_suffix(cl_image_format format);

/* The texels get random bytes, which are finite as halves and as floats. */
void fill_texels(cl_image_format format, unsigned char *bytes, size_t size, uint64_t *seed);

/* Red, green, blue and alpha; the border colour outside the picture. */
void texel_color(const struct picture *picture, const int at[3], double color[4]);

/* `at[2]` is a depth or a layer. */
void sampled_color(const struct picture *picture, struct sampling sampling, const float at[3],
                   double color[4]);
