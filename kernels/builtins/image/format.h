/* What an image format says about a texel's bytes. The format is usually a constant of the compiled
 * kernel, and then all of this folds away. */
#pragma once

#include "kernels/builtins/overloads.h"

typedef const global struct weft_image *Image;

/* A texel is aligned only as its channels are. */
typedef uint packed_uint __attribute__((aligned(1)));
typedef ushort packed_ushort __attribute__((aligned(1)));

/* Sets of channel orders and of channel types. */
#define ORDER(name) (1U << (CLK_##name - CLK_R))
#define TYPE(name) (1U << (CLK_##name - CLK_SNORM_INT8))

#define SRGB_ORDERS (ORDER(sRGBA) | ORDER(sBGRA))
#define BLUE_FIRST_ORDERS (ORDER(BGRA) | ORDER(sBGRA))
#define SNORM_TYPES (TYPE(SNORM_INT8) | TYPE(SNORM_INT16))
/* The format says whether integers are signed, since SPIR-V before 1.4 does not. */
#define SIGNED_TYPES (TYPE(SIGNED_INT8) | TYPE(SIGNED_INT16) | TYPE(SIGNED_INT32))
#define PACKED_TYPES (TYPE(UNORM_SHORT_565) | TYPE(UNORM_SHORT_555) | TYPE(UNORM_INT_101010))

HELPER bool order_is(uint format, uint orders)
{
    return orders >> ((format >> 16) - CLK_R) & 1;
}

HELPER bool type_is(uint format, uint types)
{
    return types >> ((format & 0xFFFF) - CLK_SNORM_INT8) & 1;
}

/* The bits of a channel, or of the whole texel if it is packed. */
HELPER uint channel_bits(uint format)
{
    uint narrow = TYPE(SNORM_INT8) | TYPE(UNORM_INT8) | TYPE(SIGNED_INT8) | TYPE(UNSIGNED_INT8);
    uint wide = TYPE(SIGNED_INT32) | TYPE(UNSIGNED_INT32) | TYPE(FLOAT) | TYPE(UNORM_INT_101010);
    return 16 - 8 * type_is(format, narrow) + 16 * type_is(format, wide);
}

HELPER uint texel_bytes(uint format)
{
    uint two = ORDER(RG) | ORDER(RA);
    uint four = ORDER(RGBA) | ORDER(BGRA) | ORDER(ARGB) | ORDER(ABGR) | SRGB_ORDERS;
    return channel_bits(format) / 8 * (1 + order_is(format, two) + 3 * order_is(format, four));
}

/* The largest unsigned value of each channel, in the order that they are stored. */
HELPER uint4 channel_masks(uint format)
{
    uint4 masks = UINT_MAX >> (32 - channel_bits(format));
    masks = type_is(format, TYPE(UNORM_SHORT_565)) ? (uint4)(31, 63, 31, 0) : masks;
    masks = type_is(format, TYPE(UNORM_SHORT_555)) ? (uint4)(31, 31, 31, 0) : masks;
    return type_is(format, TYPE(UNORM_INT_101010)) ? (uint4)(1023, 1023, 1023, 0) : masks;
}

/* Where each channel starts in its 32-bit word. */
HELPER uint4 channel_shifts(uint format)
{
    uint4 shifts = (uint4)(0, 1, 2, 3) * channel_bits(format) % 32;
    shifts = type_is(format, TYPE(UNORM_SHORT_565)) ? (uint4)(11, 5, 0, 0) : shifts;
    shifts = type_is(format, TYPE(UNORM_SHORT_555)) ? (uint4)(10, 5, 0, 0) : shifts;
    return type_is(format, TYPE(UNORM_INT_101010)) ? (uint4)(20, 10, 0, 0) : shifts;
}

/* How many channels share a word: 1, 2 or 4. */
HELPER uint channels_in_word(uint format)
{
    return type_is(format, PACKED_TYPES) ? 4 : 32 / channel_bits(format);
}

/* The stored value that stands for 1.0. */
HELPER float4 full_scale(uint format)
{
    uint4 largest = channel_masks(format) >> (uint)type_is(format, SNORM_TYPES);
    float4 scale = __builtin_convertvector(as_int4(largest | 1), float4);
    return type_is(format, TYPE(HALF_FLOAT) | TYPE(FLOAT)) ? 1 : scale;
}

/* `at.z` is a plane or a layer. */
HELPER global uchar *texel_address(Image image, int3 at)
{
    long offset = at.z * image->slice_pitch + at.y * image->row_pitch;
    return image->data + (offset + (long)at.x * texel_bytes(image->format));
}

/* Whether the first `dimensions` coordinates lie in the image. */
HELPER bool is_inside(Image image, int3 at, int dimensions)
{
    bool inside = (uint)at.x < image->width;
    inside &= dimensions < 2 || (uint)at.y < image->height;
    inside &= dimensions < 3 || (uint)at.z < image->depth;
    return inside;
}
