/* The image types, and how each one's coordinates become x, y and a plane or layer. */
#pragma once

#include "kernels/builtins/image/format.h"

/* M(type, dimensions, is an array, width of a coordinate, coordinate `c` as three values, ...) */
#define FOR_COLOR_IMAGES(M, ...)                                                                   \
    M(image1d_t, 1, false, , (c, 0, 0), __VA_ARGS__)                                               \
    M(image1d_buffer_t, 1, false, , (c, 0, 0), __VA_ARGS__)                                        \
    M(image1d_array_t, 1, true, 2, (c.x, 0, c.y), __VA_ARGS__)                                     \
    M(image2d_t, 2, false, 2, (c.x, c.y, 0), __VA_ARGS__)                                          \
    M(image2d_array_t, 2, true, 4, (c.x, c.y, c.z), __VA_ARGS__)                                   \
    M(image3d_t, 3, false, 4, (c.x, c.y, c.z), __VA_ARGS__)

#define FOR_DEPTH_IMAGES(M, ...)                                                                   \
    M(image2d_depth_t, 2, false, 2, (c.x, c.y, 0), __VA_ARGS__)                                    \
    M(image2d_array_depth_t, 2, true, 4, (c.x, c.y, c.z), __VA_ARGS__)

#define DECLARE_IMAGE_PRIMITIVES(type, ...)                                                        \
    DECLARE_IMAGE_PRIMITIVE(read_only type);                                                       \
    DECLARE_IMAGE_PRIMITIVE(write_only type);                                                      \
    DECLARE_IMAGE_PRIMITIVE(read_write type);
FOR_COLOR_IMAGES(DECLARE_IMAGE_PRIMITIVES)
FOR_DEPTH_IMAGES(DECLARE_IMAGE_PRIMITIVES)

/* A primitive: checked code reports the coordinates unless they are valid. Other code drops the
 * call. */
void __weft_check_texel(Image image, int is_valid, int is_write, int x, int y, int z);
