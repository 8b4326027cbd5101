/* The block reads and writes of cl_intel_subgroups and its kin. Component i of a work-item's data
 * lies in row i of the block, in the column of its lane. */
#include "kernels/builtins/group.h"
#include "kernels/builtins/image/format.h"

DECLARE_IMAGE_PRIMITIVE(read_only image2d_t);
DECLARE_IMAGE_PRIMITIVE(write_only image2d_t);
DECLARE_IMAGE_PRIMITIVE(read_write image2d_t);

typedef T packed __attribute__((aligned(1)));

#define IN_MEMORY(space)                                                                           \
    HELPER T read_row(const space T *block, int row)                                               \
    {                                                                                              \
        return block[row * max_sub_group_size() + sub_group_lane()];                               \
    }                                                                                              \
    HELPER void write_row(space T *block, int row, T value)                                        \
    {                                                                                              \
        block[row * max_sub_group_size() + sub_group_lane()] = value;                              \
    }
IN_MEMORY(global)
IN_MEMORY(local)

/* In an image, x counts bytes and the texels are not converted. Reads are clamped to the edge. */
static BUILTIN T read_row(Image image, int2 corner, int row)
{
    int last = image->width * texel_bytes(image->format) - sizeof(T);
    int x = corner.x + sizeof(T) * sub_group_lane();
    int y = clamp(corner.y + row, 0, image->height - 1);
    if (last < 0)
        return 0;
    return *(global packed *)(image->data + y * image->row_pitch + clamp(x, 0, last));
}

static BUILTIN void write_row(Image image, int2 corner, int row, T value)
{
    int last = image->width * texel_bytes(image->format) - sizeof(T);
    int x = corner.x + sizeof(T) * sub_group_lane(), y = corner.y + row;
    if ((x >= 0) & (x <= last) & ((uint)y < image->height))
        *(global packed *)(image->data + y * image->row_pitch + x) = value;
}

#define COMPONENTS_(M, ...) M(0, __VA_ARGS__)
#define READ_ROW(i, ...) read_row(__VA_ARGS__, i)
#define WRITE_ROW(i, ...) write_row(__VA_ARGS__, i, ((private T *)&data)[i])

#define READ(suffix, n, parameters, ...)                                                           \
    BUILTIN JOIN(T, n) JOIN3(intel_sub_group_block_read, suffix, n) parameters                     \
    {                                                                                              \
        return (JOIN(T, n))(COMPONENTS(n, READ_ROW, __VA_ARGS__));                                 \
    }

#define WRITE(suffix, n, parameters, ...)                                                          \
    BUILTIN void JOIN3(intel_sub_group_block_write, suffix, n)(UNWRAP parameters, JOIN(T, n) data) \
    {                                                                                              \
        COMPONENTS(n, WRITE_ROW, __VA_ARGS__);                                                     \
    }

#define BLOCKS(...)                                                                                \
    READ(__VA_ARGS__, (const global T *block), block)                                              \
    READ(__VA_ARGS__, (const local T *block), block)                                               \
    READ(__VA_ARGS__, (read_only image2d_t image, int2 corner), __weft_image(image), corner)       \
    READ(__VA_ARGS__, (read_write image2d_t image, int2 corner), __weft_image(image), corner)      \
    WRITE(__VA_ARGS__, (global T * block), block)                                                  \
    WRITE(__VA_ARGS__, (local T * block), block)                                                   \
    WRITE(__VA_ARGS__, (write_only image2d_t image, int2 corner), __weft_image(image), corner)     \
    WRITE(__VA_ARGS__, (read_write image2d_t image, int2 corner), __weft_image(image), corner)
#define ALL_BLOCKS(suffix)                                                                         \
    BLOCKS(suffix, ) BLOCKS(suffix, 2) BLOCKS(suffix, 4) BLOCKS(suffix, 8) BLOCKS(suffix, 16)

#define SUFFIX_uchar _uc
#define SUFFIX_ushort _us
#define SUFFIX_uint _ui
#define SUFFIX_ulong _ul

ALL_BLOCKS(JOIN(SUFFIX_, T))
#if BITS(T) == 32
ALL_BLOCKS()
#endif
