/* Writing images. A write outside the image is dropped. */
#include "kernels/builtins/image/kinds.h"

/* Red, green, blue and alpha in the order that they are stored. */
HELPER uint4 stored_order(uint4 color, uint format)
{
    uint4 channels = order_is(format, ORDER(A)) ? color.wwww : color;
    channels = order_is(format, ORDER(RA)) ? color.xwww : channels;
    channels = order_is(format, BLUE_FIRST_ORDERS) ? color.zyxw : channels;
    channels = order_is(format, ORDER(ARGB)) ? color.wxyz : channels;
    return order_is(format, ORDER(ABGR)) ? color.wzyx : channels;
}

static void store_texel(Image image, int3 at, int dimensions, bool is_array, uint4 color)
{
    uint format = image->format, bytes = texel_bytes(format);
    uint4 words = (stored_order(color, format) & channel_masks(format)) << channel_shifts(format);
    if (channels_in_word(format) >= 2)
        words.xy = words.xz | words.yw;
    if (channels_in_word(format) == 4)
        words.x |= words.y;

    bool is_outside = !is_inside(image, at, dimensions) | (is_array & ((uint)at.z >= image->layers));
    __weft_check_texel(image, !is_outside, true, at.x, at.y, at.z);
    if (is_outside)
        return;
    global packed_uint *texel = (global packed_uint *)texel_address(image, at);
    if (bytes == 1)
        *(global uchar *)texel = words.x;
    if (bytes == 2)
        *(global packed_ushort *)texel = words.x;
    if (bytes >= 4)
        texel[0] = words.x;
    if (bytes >= 8)
        texel[1] = words.y;
    if (bytes == 16)
        texel[2] = words.z, texel[3] = words.w;
}

static BUILTIN uint4 encode(float4 color, uint format)
{
    if (type_is(format, TYPE(FLOAT)))
        return as_uint4(color);
    if (type_is(format, TYPE(HALF_FLOAT)))
        return __builtin_convertvector(as_ushort4(__builtin_convertvector(color, half4)), uint4);
    float lowest = 0;
    if (type_is(format, SNORM_TYPES)) {
        lowest = -1;
        color = color == color ? color : 0;
    }
    color = color > lowest ? color : lowest;
    color = color < 1 ? color : 1;
    float4 level = __builtin_elementwise_rint(color * full_scale(format));
    return as_uint4(__builtin_convertvector(level, int4));
}

HELPER uint4 encode(half4 color, uint format)
{
    return encode(__builtin_convertvector(color, float4), format);
}

HELPER uint4 encode(float depth, uint format)
{
    return encode((float4)depth, format);
}

HELPER uint4 encode(uint4 color, uint format)
{
    if (!type_is(format, SIGNED_TYPES))
        return __builtin_elementwise_min(color, channel_masks(format));
    int4 highest = as_int4(channel_masks(format) >> 1);
    int4 limited = __builtin_elementwise_max(as_int4(color), ~highest);
    return as_uint4(__builtin_elementwise_min(limited, highest));
}

HELPER uint4 encode(int4 color, uint format)
{
    return encode(as_uint4(color), format);
}

#define WRITE(type, dimensions, is_array, n, coordinates, access, name, Color)                     \
    BUILTIN void name(access type argument, int##n c, Color color)                                 \
    {                                                                                              \
        Image image = __weft_image(argument);                                                      \
        store_texel(image, (int3)coordinates, dimensions, is_array, encode(color, image->format)); \
    }

#define WRITES(access)                                                                             \
    FOR_COLOR_IMAGES(WRITE, access, write_imagef, float4)                                          \
    FOR_COLOR_IMAGES(WRITE, access, write_imageh, half4)                                           \
    FOR_COLOR_IMAGES(WRITE, access, write_imagei, int4)                                            \
    FOR_COLOR_IMAGES(WRITE, access, write_imageui, uint4)                                          \
    FOR_DEPTH_IMAGES(WRITE, access, write_imagef, float)
WRITES(write_only)
WRITES(read_write)
