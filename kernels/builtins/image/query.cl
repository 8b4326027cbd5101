/* An image's size and format. */
#include "kernels/builtins/image/kinds.h"

#define QUERY(R, name, type, expression)                                                           \
    BUILTIN R get_image_##name(type argument)                                                      \
    {                                                                                              \
        Image image = __weft_image(argument);                                                      \
        return expression;                                                                         \
    }

#define QUERIES_1(type)                                                                            \
    QUERY(int, width, type, image->width)                                                          \
    QUERY(int, channel_order, type, image->format >> 16)                                           \
    QUERY(int, channel_data_type, type, image->format & 0xFFFF)
#define QUERIES_2(type)                                                                            \
    QUERIES_1(type)                                                                                \
    QUERY(int, height, type, image->height)                                                        \
    QUERY(int2, dim, type, (int2)(image->width, image->height))
#define QUERIES_3(type)                                                                            \
    QUERIES_1(type)                                                                                \
    QUERY(int, height, type, image->height)                                                        \
    QUERY(int, depth, type, image->depth)                                                          \
    QUERY(int4, dim, type, (int4)(image->width, image->height, image->depth, 0))
#define ARRAY_QUERIES_false(type)
#define ARRAY_QUERIES_true(type) QUERY(size_t, array_size, type, image->layers)

#define QUERIES(type, dimensions, is_array, n, coordinates, access)                                \
    QUERIES_##dimensions(access type) ARRAY_QUERIES_##is_array(access type)
#define QUERIES_WITH(access) FOR_COLOR_IMAGES(QUERIES, access) FOR_DEPTH_IMAGES(QUERIES, access)

QUERIES_WITH(read_only)
QUERIES_WITH(write_only)
QUERIES_WITH(read_write)
