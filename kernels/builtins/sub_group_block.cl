/* The block reads and writes of cl_intel_subgroups. Component i of a work-item's data lies in row i
 * of the block, in the column of its lane. */
#include "kernels/builtins/group.h"
#include "kernels/builtins/image/format.h"

DECLARE_IMAGE_PRIMITIVE(read_only image2d_t);
DECLARE_IMAGE_PRIMITIVE(write_only image2d_t);
DECLARE_IMAGE_PRIMITIVE(read_write image2d_t);

HELPER uint read_word(const global uint *block, int row)
{
    return block[row * max_sub_group_size() + sub_group_lane()];
}

HELPER void write_word(global uint *block, int row, uint word)
{
    block[row * max_sub_group_size() + sub_group_lane()] = word;
}

/* In an image, x counts bytes and the texels are not converted. Reads are clamped to the edge. */
static BUILTIN uint read_word(Image image, int2 corner, int row)
{
    int row_bytes = image->width * texel_bytes(image->format);
    int x = corner.x + 4 * sub_group_lane();
    int y = clamp(corner.y + row, 0, image->height - 1);
    if (row_bytes < 4)
        return 0;
    return *(global packed_uint *)(image->data + y * image->row_pitch + clamp(x, 0, row_bytes - 4));
}

static BUILTIN void write_word(Image image, int2 corner, int row, uint word)
{
    int row_bytes = image->width * texel_bytes(image->format);
    int x = corner.x + 4 * sub_group_lane(), y = corner.y + row;
    if ((x >= 0) & (x <= row_bytes - 4) & ((uint)y < image->height))
        *(global packed_uint *)(image->data + y * image->row_pitch + x) = word;
}

#define COMPONENTS_(M, ...) M(0, __VA_ARGS__)
#define READ_ROW(i, ...) read_word(__VA_ARGS__, i)
#define WRITE_ROW(i, ...) write_word(__VA_ARGS__, i, ((private uint *)&data)[i])

#define READ(n, parameters, ...)                                                                   \
    BUILTIN uint##n intel_sub_group_block_read##n parameters                                       \
    {                                                                                              \
        return (uint##n)(COMPONENTS(n, READ_ROW, __VA_ARGS__));                                    \
    }

#define WRITE(n, parameters, ...)                                                                  \
    BUILTIN void intel_sub_group_block_write##n(UNWRAP parameters, uint##n data)                   \
    {                                                                                              \
        COMPONENTS(n, WRITE_ROW, __VA_ARGS__);                                                     \
    }

#define BLOCKS(n)                                                                                  \
    READ(n, (const global uint *block), block)                                                     \
    READ(n, (read_only image2d_t image, int2 corner), __weft_image(image), corner)                 \
    READ(n, (read_write image2d_t image, int2 corner), __weft_image(image), corner)                \
    WRITE(n, (global uint * block), block)                                                         \
    WRITE(n, (write_only image2d_t image, int2 corner), __weft_image(image), corner)               \
    WRITE(n, (read_write image2d_t image, int2 corner), __weft_image(image), corner)
BLOCKS()
BLOCKS(2)
BLOCKS(4)
BLOCKS(8)
