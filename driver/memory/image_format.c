/* The tables of channel types and orders. Conversions follow "Conversion Rules" in the OpenCL C
 * specification. */
#include "driver/memory/image_format.h"

#include <CL/cl_half.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum encoding { UNORM, SNORM, UNSIGNED, SIGNED, HALF, SINGLE, PACKED };

static const struct channel_type {
    cl_channel_type name;
    enum encoding encoding;
    unsigned bytes;          /* of a channel, or of a packed pixel */
    unsigned packed_bits[3]; /* of red, green and blue, which lies lowest */
} types[] = {
    {CL_UNORM_INT8, UNORM, 1, {0}},
    {CL_UNORM_INT16, UNORM, 2, {0}},
    {CL_SNORM_INT8, SNORM, 1, {0}},
    {CL_SNORM_INT16, SNORM, 2, {0}},
    {CL_UNSIGNED_INT8, UNSIGNED, 1, {0}},
    {CL_UNSIGNED_INT16, UNSIGNED, 2, {0}},
    {CL_UNSIGNED_INT32, UNSIGNED, 4, {0}},
    {CL_SIGNED_INT8, SIGNED, 1, {0}},
    {CL_SIGNED_INT16, SIGNED, 2, {0}},
    {CL_SIGNED_INT32, SIGNED, 4, {0}},
    {CL_HALF_FLOAT, HALF, 2, {0}},
    {CL_FLOAT, SINGLE, 4, {0}},
    {CL_UNORM_SHORT_565, PACKED, 2, {5, 6, 5}},
    {CL_UNORM_SHORT_555, PACKED, 2, {5, 5, 5}},
    {CL_UNORM_INT_101010, PACKED, 4, {10, 10, 10}},
};

/* Sets of channel types. */
#define TYPE(name) (1U << (CL_##name - CL_SNORM_INT8))
enum {
    BYTE_TYPES = TYPE(UNORM_INT8) | TYPE(SNORM_INT8) | TYPE(UNSIGNED_INT8) | TYPE(SIGNED_INT8),
    REAL_TYPES = TYPE(UNORM_INT8) | TYPE(SNORM_INT8) | TYPE(UNORM_INT16) | TYPE(SNORM_INT16) |
                 TYPE(HALF_FLOAT) | TYPE(FLOAT),
    PLAIN_TYPES = BYTE_TYPES | REAL_TYPES | TYPE(UNSIGNED_INT16) | TYPE(SIGNED_INT16) |
                  TYPE(UNSIGNED_INT32) | TYPE(SIGNED_INT32),
    PACKED_TYPES = TYPE(UNORM_SHORT_565) | TYPE(UNORM_SHORT_555) | TYPE(UNORM_INT_101010),
};

static const struct channel_order {
    cl_channel_order name;
    unsigned types;
    const char *channels;    /* in memory's order */
    cl_channel_order linear; /* the order with the same bytes and no sRGB or depth, or 0 */
} orders[] = {
    {CL_R, PLAIN_TYPES, "r", 0},
    {CL_A, PLAIN_TYPES, "a", 0},
    {CL_RG, PLAIN_TYPES, "rg", 0},
    {CL_RA, PLAIN_TYPES, "ra", 0},
    {CL_RGB, PACKED_TYPES, "rgb", 0},
    {CL_RGBA, PLAIN_TYPES, "rgba", 0},
    {CL_BGRA, BYTE_TYPES, "bgra", 0},
    {CL_ARGB, BYTE_TYPES, "argb", 0},
    {CL_ABGR, BYTE_TYPES, "abgr", 0},
    {CL_INTENSITY, REAL_TYPES, "r", 0},
    {CL_LUMINANCE, REAL_TYPES, "r", 0},
    {CL_DEPTH, TYPE(UNORM_INT16) | TYPE(FLOAT), "r", CL_R},
    {CL_sRGBA, TYPE(UNORM_INT8), "rgba", CL_RGBA},
    {CL_sBGRA, TYPE(UNORM_INT8), "bgra", CL_BGRA},
};

enum { TYPE_COUNT = sizeof types / sizeof *types, ORDER_COUNT = sizeof orders / sizeof *orders };

static const struct channel_type *find_type(cl_channel_type name)
{
    for (size_t i = 0; i < TYPE_COUNT; i++)
        if (types[i].name == name)
            return &types[i];
    return NULL;
}

static const struct channel_order *find_order(cl_channel_order name)
{
    for (size_t i = 0; i < ORDER_COUNT; i++)
        if (orders[i].name == name)
            return &orders[i];
    return NULL;
}

static bool is_srgb(const struct channel_order *order)
{
    return order->linear && order->name != CL_DEPTH;
}

static bool is_supported(const struct channel_order *order, const struct channel_type *type,
                         cl_mem_object_type image_type)
{
    bool is_flat = image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return order->types >> (type->name - CL_SNORM_INT8) & 1 && (order->name != CL_DEPTH || is_flat);
}

bool image_format_is_defined(cl_image_format format)
{
    cl_channel_order order = format.image_channel_order;
    const struct channel_type *type = find_type(format.image_channel_data_type);
    if (!type)
        return format.image_channel_data_type == CL_UNORM_INT_101010_2 && order == CL_RGBA;
    return order >= CL_R && order <= CL_ABGR &&
           (type->encoding == PACKED) == (order == CL_RGB || order == CL_RGBx);
}

size_t image_format_pixel_size(cl_image_format format, cl_mem_object_type image_type)
{
    const struct channel_order *order = find_order(format.image_channel_order);
    const struct channel_type *type = find_type(format.image_channel_data_type);
    if (!order || !type || !is_supported(order, type, image_type))
        return 0;
    return type->encoding == PACKED ? type->bytes : type->bytes * strlen(order->channels);
}

cl_uint image_formats_list(cl_mem_object_type image_type, bool for_writing,
                           cl_image_format *formats, cl_uint capacity)
{
    cl_uint count = 0;
    for (const struct channel_order *order = orders; order < orders + ORDER_COUNT; order++) {
        for (const struct channel_type *type = types; type < types + TYPE_COUNT; type++) {
            if (!is_supported(order, type, image_type) || (for_writing && is_srgb(order)))
                continue;
            if (count < capacity)
                formats[count] = (cl_image_format){order->name, type->name};
            count++;
        }
    }
    return count;
}

bool image_orders_are_compatible(cl_channel_order first, cl_channel_order second)
{
    return first == second || find_order(first)->linear == second ||
           find_order(second)->linear == first;
}

static float round_to_even(float value)
{
    return value - remainderf(value, 1); /* in any rounding mode, unlike rintf */
}

/* A NaN becomes 0. */
static uint32_t normalize(float value, float lowest, unsigned bits)
{
    float clamped = isnan(value) ? 0 : fminf(fmaxf(value, lowest), 1);
    return (uint32_t)(int32_t)round_to_even(clamped * (float)((1U << bits) - 1));
}

static int64_t saturate(int64_t value, int64_t lowest, int64_t highest)
{
    if (value < lowest)
        return lowest;
    return value > highest ? highest : value;
}

static float srgb_from_linear(float value)
{
    return value < 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
}

union component {
    float real;
    int32_t integer;
    uint32_t bits;
};

static uint32_t encode(const struct channel_type *type, union component component)
{
    unsigned bits = type->bytes * 8;
    int64_t half_range = (int64_t)1 << (bits - 1);
    switch (type->encoding) {
    case UNORM:
        return normalize(component.real, 0, bits);
    case SNORM:
        return normalize(component.real, -1, bits - 1);
    case UNSIGNED:
        return (uint32_t)saturate(component.bits, 0, 2 * half_range - 1);
    case SIGNED:
        return (uint32_t)saturate(component.integer, -half_range, half_range - 1);
    case HALF:
        return cl_half_from_float(component.real, CL_HALF_RTE);
    default:
        return component.bits;
    }
}

/* Only the components that the order has are read: a depth image's color is a single float. */
void image_format_pack(cl_image_format format, const void *color,
                       unsigned char pixel[LARGEST_PIXEL])
{
    static const char names[] = "rgba";
    const struct channel_order *order = find_order(format.image_channel_order);
    const struct channel_type *type = find_type(format.image_channel_data_type);
    uint32_t word = 0;
    for (size_t i = 0; order->channels[i]; i++) {
        union component component;
        size_t index = (size_t)(strchr(names, order->channels[i]) - names);
        memcpy(&component, (const char *)color + index * sizeof component, sizeof component);
        if (is_srgb(order) && order->channels[i] != 'a')
            component.real = srgb_from_linear(component.real);
        if (type->encoding == PACKED) {
            word =
                word << type->packed_bits[i] | normalize(component.real, 0, type->packed_bits[i]);
            memcpy(pixel, &word, type->bytes);
        } else {
            word = encode(type, component);
            memcpy(pixel + i * type->bytes, &word, type->bytes);
        }
    }
}
