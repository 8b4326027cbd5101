/* Decodes and filters texels one at a time, in double precision. */
#include "texels.h"

#include "tests/support/random.h"
#include "tests/support/session.h"

#include <math.h>
#include <string.h>

/* A letter for each stored channel. Intensity and luminance fill several. */
static const struct order {
    cl_channel_order order;
    const char *channels;
} orders[] = {
    {CL_R, "r"},        {CL_A, "a"},        {CL_RG, "rg"},       {CL_RA, "ra"},
    {CL_RGB, "bgr"},    {CL_RGBA, "rgba"},  {CL_BGRA, "bgra"},   {CL_ARGB, "argb"},
    {CL_ABGR, "abgr"},  {CL_DEPTH, "r"},    {CL_INTENSITY, "i"}, {CL_LUMINANCE, "l"},
    {CL_sRGBA, "rgba"}, {CL_sBGRA, "bgra"},
};

enum meaning { UNORM, SNORM, UNSIGNED, SIGNED, REAL };

static const struct channel_type {
    cl_channel_type type;
    enum meaning meaning;
    int bits;
} channel_types[] = {
    {CL_UNORM_INT8, UNORM, 8},         {CL_UNORM_INT16, UNORM, 16},
    {CL_SNORM_INT8, SNORM, 8},         {CL_SNORM_INT16, SNORM, 16},
    {CL_UNSIGNED_INT8, UNSIGNED, 8},   {CL_UNSIGNED_INT16, UNSIGNED, 16},
    {CL_UNSIGNED_INT32, UNSIGNED, 32}, {CL_SIGNED_INT8, SIGNED, 8},
    {CL_SIGNED_INT16, SIGNED, 16},     {CL_SIGNED_INT32, SIGNED, 32},
    {CL_HALF_FLOAT, REAL, 16},         {CL_FLOAT, REAL, 32},
    {CL_UNORM_SHORT_565, UNORM, 5},    {CL_UNORM_SHORT_555, UNORM, 5},
    {CL_UNORM_INT_101010, UNORM, 10},
};

static const char *channels_of(cl_image_format format)
{
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i].order == format.image_channel_order)
            return orders[i].channels;
    fail_msg("the model lacks the channel order %#x", format.image_channel_order);
    return "";
}

static struct channel_type type_of(cl_image_format format)
{
    for (size_t i = 0; i < COUNT_OF(channel_types); i++)
        if (channel_types[i].type == format.image_channel_data_type)
            return channel_types[i];
    fail_msg("the model lacks the channel type %#x", format.image_channel_data_type);
    return channel_types[0];
}

size_t texel_size(cl_image_format format)
{
    return (strlen(channels_of(format)) * type_of(format).bits + 7) / 8;
}

const char *function_suffix(cl_image_format format)
{
    static const char *const suffixes[] = {"f", "f", "ui", "i", "f"};
    return suffixes[type_of(format).meaning];
}

void fill_texels(cl_image_format format, unsigned char *bytes, size_t size, uint64_t *seed)
{
    random_fill(seed, bytes, size);
    bool is_real = type_of(format).meaning == REAL;
    for (size_t i = 1; i < size && is_real; i += 2)
        bytes[i] = (bytes[i] & 0x87) | 0x38;
}

/* The value of a finite half or float. */
static double real_value(uint64_t field, int bits)
{
    int fraction_bits = bits == 16 ? 10 : 23;
    int bias = bits == 16 ? 15 : 127;
    int exponent = (int)(field >> fraction_bits) & (2 * bias + 1);
    double fraction = ldexp((double)(field % (1U << fraction_bits)), -fraction_bits);
    double magnitude = exponent ? ldexp(1 + fraction, exponent - bias) : ldexp(fraction, 1 - bias);
    return field >> (bits - 1) ? -magnitude : magnitude;
}

static double channel_value(enum meaning meaning, uint64_t field, int bits)
{
    double range = ldexp(1, bits);
    double whole = (double)field;
    double with_sign = whole < range / 2 ? whole : whole - range;
    switch (meaning) {
    case UNORM:
        return whole / (range - 1);
    case SNORM:
        return fmax(-1, with_sign / (range / 2 - 1));
    case UNSIGNED:
        return whole;
    case SIGNED:
        return with_sign;
    default:
        return real_value(field, bits);
    }
}

static double from_srgb(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static unsigned __int128 texel_bits(const struct picture *picture, const int at[3])
{
    unsigned __int128 bits = 0;
    for (int i = 0; i < 3; i++)
        if (at[i] < 0 || at[i] >= picture->size[i])
            return 0;
    size_t index = ((size_t)at[2] * picture->size[1] + at[1]) * picture->size[0] + at[0];
    size_t size = texel_size(picture->format);
    memcpy(&bits, picture->bytes + index * size, size);
    return bits;
}

void texel_color(const struct picture *picture, const int at[3], double color[4])
{
    static const char *const filled_by[] = {"ril", "gil", "bil", "ai"};
    cl_channel_order order = picture->format.image_channel_order;
    struct channel_type type = type_of(picture->format);
    unsigned __int128 rest = texel_bits(picture, at);
    memcpy(color, (double[]){0, 0, 0, 1}, 4 * sizeof *color);
    for (const char *channel = channels_of(picture->format); *channel; channel++) {
        int bits = type.bits + (type.type == CL_UNORM_SHORT_565 && *channel == 'g');
        double value = channel_value(type.meaning, rest % ((uint64_t)1 << bits), bits);
        rest >>= bits;
        if ((order == CL_sRGBA || order == CL_sBGRA) && *channel != 'a')
            value = from_srgb(value);
        for (int i = 0; i < 4; i++)
            if (strchr(filled_by[i], *channel))
                color[i] = value;
    }
}

/* The picture's coordinate for a texel in the endless plane that the addressing mode tiles with the
 * picture. */
static int address(cl_addressing_mode mode, int index, int size)
{
    int in_pair = (index % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case CL_ADDRESS_REPEAT:
        return in_pair % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return in_pair < size ? in_pair : 2 * size - 1 - in_pair;
    case CL_ADDRESS_CLAMP:
        return index;
    default:
        return (int)fmin(fmax(index, 0), size - 1);
    }
}

void sampled_color(const struct picture *picture, struct sampling sampling, const float at[3],
                   double color[4])
{
    bool linear = sampling.filter == CL_FILTER_LINEAR;
    memset(color, 0, 4 * sizeof *color);
    for (int corner = 0; corner < (linear ? 1 << picture->dimensions : 1); corner++) {
        int index[3] = {0, 0,
                        address(CL_ADDRESS_CLAMP_TO_EDGE, (int)rintf(at[2]), picture->size[2])};
        double weight = 1;
        for (int i = 0; i < picture->dimensions; i++) {
            double position = (double)at[i] * (sampling.normalized ? picture->size[i] : 1);
            double start = position - (linear ? 0.5 : 0);
            int texel = (int)floor(start) + (corner >> i & 1);
            weight *= linear ? 1 - fabs(start - texel) : 1;
            index[i] = address(sampling.addressing, texel, picture->size[i]);
        }
        double part[4];
        texel_color(picture, index, part);
        for (int i = 0; i < 4; i++)
            color[i] += weight * part[i];
    }
}
