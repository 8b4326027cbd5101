/* Reading images. Texels are blended as they are stored, and scaled and put in order once. The
 * border is a texel of zero bytes, which gives each channel order the colour that it must have. */
#include "kernels/builtins/image/kinds.h"
#include "kernels/builtins/image/sampler.h"

#pragma OPENCL FP_CONTRACT ON

/* The channels of a texel, zero-extended, in the order that they are stored. */
static uint4 load_texel(Image image, int3 at, int dimensions, uint sampler)
{
    uint format = image->format, bytes = texel_bytes(format);
    uint4 words = 0;
    bool inside = is_inside(image, at, dimensions);
    if (inside || !addresses(sampler, CLK_ADDRESS_CLAMP)) {
        const global packed_uint *texel = (global packed_uint *)texel_address(image, at);
        if (bytes == 1)
            words.x = *(const global uchar *)texel;
        if (bytes == 2)
            words.x = *(const global packed_ushort *)texel;
        if (bytes >= 4)
            words.x = texel[0];
        if (bytes >= 8)
            words.y = texel[1];
        if (bytes == 16)
            words.zw = (uint2)(texel[2], texel[3]);
    }
    words = channels_in_word(format) == 2 ? words.xxyy : words;
    words = channels_in_word(format) == 4 ? words.xxxx : words;
    return words >> channel_shifts(format) & channel_masks(format);
}

HELPER int4 sign_extend(uint4 channels, uint format)
{
    uint spare = 32 - channel_bits(format);
    return as_int4(channels << spare) >> spare;
}

/* An sRGB level's intensity, both from 0 to 255. The power 2.4 of t is t^2 sqrt(t)^0.8, and the
 * last factor a minimax polynomial in sqrt(t) - 1 on [-0.7, 0]. */
static float3 decode_srgb(float3 level)
{
    float3 t = 1 + (level - 255) * (1 / (255 * 1.055f));
    float3 d = __builtin_elementwise_sqrt(t) - 1;
    float3 power = 0x1.178f1ap-3f;
    power = power * d + 0x1.cec11p-3f;
    power = power * d + 0x1.7d9062p-3f;
    power = power * d + 0x1.8fc69p-5f;
    power = power * d + 0x1.7032ap-5f;
    power = power * d - 0x1.42e19ep-4f;
    power = power * d + 0x1.999e4p-1f;
    power = power * d + 1;
    return level <= 0.04045f * 255 ? level * (1 / 12.92f) : 255 * t * t * power;
}

/* Channels as numbers that blend linearly, in units of 1 / full_scale. */
static float4 to_levels(uint4 channels, uint format)
{
    if (type_is(format, TYPE(FLOAT)))
        return as_float4(channels);
    if (type_is(format, TYPE(HALF_FLOAT)))
        return __builtin_convertvector(as_half4(__builtin_convertvector(channels, ushort4)),
                                       float4);
    int4 whole = as_int4(channels);
    if (type_is(format, SNORM_TYPES)) {
        int4 lowest = -(INT_MAX >> (32 - channel_bits(format)));
        whole = __builtin_elementwise_max(sign_extend(channels, format), lowest);
    }
    float4 levels = __builtin_convertvector(whole, float4);
    if (order_is(format, SRGB_ORDERS))
        levels.xyz = decode_srgb(levels.xyz);
    return levels;
}

/* Red, green, blue and alpha, from the bits of the stored channels and of a missing alpha. */
static uint4 color_order(uint4 channels, uint one, uint format)
{
    uint first = channels.x;
    uint4 color = order_is(format, ORDER(R) | ORDER(DEPTH)) ? (uint4)(first, 0, 0, one) : channels;
    color = order_is(format, ORDER(A)) ? (uint4)(0, 0, 0, first) : color;
    color = order_is(format, ORDER(RG)) ? (uint4)(channels.xy, 0, one) : color;
    color = order_is(format, ORDER(RA)) ? (uint4)(first, 0, 0, channels.y) : color;
    color = order_is(format, ORDER(RGB)) ? (uint4)(channels.xyz, one) : color;
    color = order_is(format, ORDER(INTENSITY)) ? channels.xxxx : color;
    color = order_is(format, ORDER(LUMINANCE)) ? (uint4)(channels.xxx, one) : color;
    color = order_is(format, BLUE_FIRST_ORDERS) ? channels.zyxw : color;
    color = order_is(format, ORDER(ARGB)) ? channels.yzwx : color;
    return order_is(format, ORDER(ABGR)) ? channels.wzyx : color;
}

/* Multiplying by the reciprocal is safe: for each format, the full scale then rounds to exactly
 * 1. */
static float4 levels_to_color(float4 levels, uint format)
{
    if (!type_is(format, TYPE(HALF_FLOAT) | TYPE(FLOAT)))
        levels *= 1 / full_scale(format);
    return as_float4(color_order(as_uint4(levels), as_uint(1.0f), format));
}

static uint4 channels_to_integers(uint4 channels, uint format)
{
    if (type_is(format, SIGNED_TYPES))
        channels = as_uint4(sign_extend(channels, format));
    return color_order(channels, 1, format);
}

HELPER float4 load_levels(Image image, int3 at, int dimensions, uint sampler)
{
    return to_levels(load_texel(image, at, dimensions, sampler), image->format);
}

HELPER float4 blend_row(Image image, struct span x, int y, int z, int dimensions, uint sampler)
{
    return (1 - x.fraction) * load_levels(image, (int3)(x.first, y, z), dimensions, sampler) +
           x.fraction * load_levels(image, (int3)(x.second, y, z), dimensions, sampler);
}

HELPER float4 blend_plane(Image image, struct span x, struct span y, int z, int dimensions,
                          uint sampler)
{
    return (1 - y.fraction) * blend_row(image, x, y.first, z, dimensions, sampler) +
           y.fraction * blend_row(image, x, y.second, z, dimensions, sampler);
}

HELPER float4 blend(Image image, float3 at, int dimensions, bool is_array, uint sampler)
{
    int layer = is_array ? layer_index(image, at.z) : 0;
    struct span x = linear_span(at.x, image->width, sampler);
    if (dimensions == 1)
        return blend_row(image, x, 0, layer, 1, sampler);
    struct span y = linear_span(at.y, image->height, sampler);
    if (dimensions == 2)
        return blend_plane(image, x, y, layer, 2, sampler);
    struct span z = linear_span(at.z, image->depth, sampler);
    return (1 - z.fraction) * blend_plane(image, x, y, z.first, 3, sampler) +
           z.fraction * blend_plane(image, x, y, z.second, 3, sampler);
}

#define NEAREST(Coordinates)                                                                       \
    HELPER uint4 nearest(Image image, Coordinates at, int dimensions, bool is_array, uint sampler) \
    {                                                                                              \
        int x = nearest_index(at.x, image->width, sampler);                                        \
        int y = dimensions >= 2 ? nearest_index(at.y, image->height, sampler) : 0;                 \
        int layer = is_array ? layer_index(image, at.z) : 0;                                       \
        int z = dimensions == 3 ? nearest_index(at.z, image->depth, sampler) : layer;              \
        return load_texel(image, (int3)(x, y, z), dimensions, sampler);                            \
    }
NEAREST(int3)
NEAREST(float3)

HELPER float4 sample(Image image, int3 at, int dimensions, bool is_array, uint sampler)
{
    return to_levels(nearest(image, at, dimensions, is_array, sampler), image->format);
}

HELPER float4 sample(Image image, float3 at, int dimensions, bool is_array, uint sampler)
{
    if (sampler & CLK_FILTER_LINEAR)
        return blend(image, at, dimensions, is_array, sampler);
    return to_levels(nearest(image, at, dimensions, is_array, sampler), image->format);
}

/* Only a sampler that has an addressing mode gives a meaning to coordinates outside the image. */
HELPER void check_read(Image image, int3 at, int dimensions, uint sampler)
{
    bool is_valid = is_inside(image, at, dimensions);
    is_valid |= !addresses(sampler, CLK_ADDRESS_NONE);
    __weft_check_texel(image, is_valid, false, at.x, at.y, at.z);
}

/* A linear filter may be asked for the far edge itself. */
HELPER int checked_index(float coordinate, int size, uint sampler)
{
    float place = sampler & CLK_NORMALIZED_COORDS_TRUE ? coordinate * size : coordinate;
    bool is_edge = ((sampler & CLK_FILTER_LINEAR) != 0) & (place == size);
    return (int)__builtin_elementwise_floor(place) - is_edge;
}

HELPER void check_read(Image image, float3 at, int dimensions, uint sampler)
{
    int3 index = {checked_index(at.x, image->width, sampler),
                  checked_index(at.y, image->height, sampler),
                  dimensions == 3 ? checked_index(at.z, image->depth, sampler) : (int)at.z};
    check_read(image, index, dimensions, sampler);
}

/* In the macros below, `where` is the arguments of sample and nearest. */
#define FLOAT_COLOR(where) levels_to_color(sample where, image->format)
#define DEPTH_VALUE(where) FLOAT_COLOR(where).x
#define HALF_COLOR(where) __builtin_convertvector(FLOAT_COLOR(where), half4)
#define UINT_COLOR(where) channels_to_integers(nearest where, image->format)
#define INT_COLOR(where) as_int4(UINT_COLOR(where))

#define SAMPLED_READ(type, dimensions, is_array, n, coordinates, Scalar, R, name, COLOR)           \
    BUILTIN R name(read_only type argument, sampler_t sampler, Scalar##n c)                        \
    {                                                                                              \
        Image image = __weft_image(argument);                                                      \
        uint bits = __weft_sampler(sampler);                                                       \
        check_read(image, (Scalar##3)coordinates, dimensions, bits);                               \
        return COLOR((image, (Scalar##3)coordinates, dimensions, is_array, bits));                 \
    }

/* A read outside the image is undefined. It gets the border, which keeps the index's stride. */
#define PLAIN_READ(type, dimensions, is_array, n, coordinates, access, R, name, COLOR)             \
    BUILTIN R name(access type argument, int##n c)                                                 \
    {                                                                                              \
        Image image = __weft_image(argument);                                                      \
        check_read(image, (int3)coordinates, dimensions, CLK_ADDRESS_NONE);                        \
        return COLOR((image, (int3)coordinates, dimensions, is_array, CLK_ADDRESS_CLAMP));         \
    }

#define READS(FOR_IMAGES, ...)                                                                     \
    FOR_IMAGES(SAMPLED_READ, int, __VA_ARGS__)                                                     \
    FOR_IMAGES(SAMPLED_READ, float, __VA_ARGS__)                                                   \
    FOR_IMAGES(PLAIN_READ, read_only, __VA_ARGS__)                                                 \
    FOR_IMAGES(PLAIN_READ, read_write, __VA_ARGS__)

READS(FOR_COLOR_IMAGES, float4, read_imagef, FLOAT_COLOR)
READS(FOR_COLOR_IMAGES, half4, read_imageh, HALF_COLOR)
READS(FOR_COLOR_IMAGES, int4, read_imagei, INT_COLOR)
READS(FOR_COLOR_IMAGES, uint4, read_imageui, UINT_COLOR)
READS(FOR_DEPTH_IMAGES, float, read_imagef, DEPTH_VALUE)
