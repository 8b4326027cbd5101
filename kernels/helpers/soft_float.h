/* IEEE 754 arithmetic in integers, for any format of up to 128 bits. It rounds to nearest, and
 * keeps no flags and no payload of a NaN. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef unsigned __int128 bits;

struct format {
    int exponent_bits, fraction_bits;
};

#define HALF ((struct format){5, 10})
#define SINGLE ((struct format){8, 23})
#define DOUBLE ((struct format){11, 52})
#define QUAD ((struct format){15, 112})

enum kind { KIND_ZERO, KIND_FINITE, KIND_INFINITE, KIND_NAN };

enum { TOP = 126 };

/* A finite one is significand * 2^exponent, and bit TOP is the significand's highest. Its lowest is
 * sticky: it also stands for all that were shifted out. */
struct real {
    enum kind kind;
    bool is_negative;
    int exponent;
    bits significand;
};

static inline bits shift_sticky(bits value, int count)
{
    return count >= 128 ? value != 0 : value >> count | (value >> count << count != value);
}

static inline struct real real_of(bool is_negative, bits significand, int exponent)
{
    if (!significand)
        return (struct real){KIND_ZERO, is_negative, 0, 0};
    uint64_t high = (uint64_t)(significand >> 64);
    int room = (high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)significand)) - 1;
    return (struct real){KIND_FINITE, is_negative, exponent - room,
                         room < 0 ? shift_sticky(significand, 1) : significand << room};
}

static inline struct real special(enum kind kind, bool is_negative)
{
    return (struct real){kind, is_negative, 0, 0};
}

static inline struct real unpack(struct format format, bits packed)
{
    const bits one = (bits)1 << format.fraction_bits, fraction = packed & (one - 1);
    const int most = (1 << format.exponent_bits) - 1;
    int biased = (int)(packed >> format.fraction_bits) & most;
    bool is_negative = packed >> (format.exponent_bits + format.fraction_bits) & 1;
    if (biased == most)
        return special(fraction ? KIND_NAN : KIND_INFINITE, is_negative);
    return real_of(is_negative, biased ? one | fraction : fraction,
                   (biased ? biased : 1) - most / 2 - format.fraction_bits);
}

/* The leading bit is added to the exponent's field, and so is a carry out of the rounding. */
static inline bits pack(struct format format, struct real real)
{
    const int most = (1 << format.exponent_bits) - 1, biased = real.exponent + TOP + most / 2;
    const bits infinity = (bits)most << format.fraction_bits;
    const bits sign = (bits)real.is_negative << (format.exponent_bits + format.fraction_bits);
    if (real.kind == KIND_ZERO || real.kind == KIND_NAN)
        return real.kind == KIND_ZERO ? sign : sign | infinity | infinity >> 1;
    if (real.kind == KIND_INFINITE || biased >= most)
        return sign | infinity;
    int field = biased > 1 ? biased : 1;
    bits quarters = shift_sticky(real.significand, TOP - format.fraction_bits - 2 + field - biased);
    bits rounded = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return sign | (((bits)(field - 1) << format.fraction_bits) + rounded);
}

/* Toward zero, and in two's complement. */
static inline bits real_truncate(struct real real)
{
    bits whole = real.exponent < -TOP ? 0
                 : real.exponent < 0  ? real.significand >> -real.exponent
                                      : real.significand << (real.exponent > 0);
    return real.is_negative ? -whole : whole;
}

static inline struct real real_negate(struct real real)
{
    real.is_negative = !real.is_negative;
    return real;
}

static inline bool is_smaller(struct real a, struct real b)
{
    if (a.kind != b.kind)
        return a.kind < b.kind;
    return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

/* Gives -1, 0 or 1, or `unordered` for a NaN. */
static inline int real_compare(struct real a, struct real b, int unordered)
{
    if (a.kind == KIND_NAN || b.kind == KIND_NAN)
        return unordered;
    bool differ = a.is_negative != b.is_negative && (a.kind != KIND_ZERO || b.kind != KIND_ZERO);
    int order = differ ? 1 : is_smaller(b, a) - is_smaller(a, b);
    return a.is_negative ? -order : order;
}

static inline struct real real_add(struct real a, struct real b)
{
    struct real large = is_smaller(a, b) ? b : a, small = is_smaller(a, b) ? a : b;
    bool differ = a.is_negative != b.is_negative;
    if (differ && small.kind == KIND_INFINITE)
        return special(KIND_NAN, false);
    if (large.kind == KIND_ZERO)
        return special(KIND_ZERO, a.is_negative && b.is_negative);
    if (large.kind != KIND_FINITE || small.kind == KIND_ZERO)
        return large;
    bits aligned = shift_sticky(small.significand, large.exponent - small.exponent);
    bits sum = differ ? large.significand - aligned : large.significand + aligned;
    return real_of(large.is_negative && sum, sum, large.exponent);
}

static inline struct real real_multiply(struct real a, struct real b)
{
    bool is_negative = a.is_negative != b.is_negative;
    enum kind greater = a.kind > b.kind ? a.kind : b.kind;
    if (greater > KIND_FINITE)
        return special(a.kind == KIND_ZERO || b.kind == KIND_ZERO ? KIND_NAN : greater,
                       is_negative);
    bits product = 0;
    for (int i = 0; i <= TOP; i++)
        product = shift_sticky(product + (b.significand >> i & 1 ? a.significand : 0), 1);
    return real_of(is_negative, product, a.exponent + b.exponent + TOP + 1);
}

static inline struct real real_divide(struct real a, struct real b)
{
    bool is_negative = a.is_negative != b.is_negative;
    if (a.kind == KIND_NAN || b.kind == KIND_NAN || (a.kind == b.kind && a.kind != KIND_FINITE))
        return special(KIND_NAN, false);
    if (a.kind != b.kind)
        return special(a.kind > b.kind ? KIND_INFINITE : KIND_ZERO, is_negative);
    bits quotient = 0, rest = a.significand;
    for (int i = 0; i <= TOP; i++, rest <<= 1) {
        quotient = quotient << 1 | (rest >= b.significand);
        rest -= quotient & 1 ? b.significand : 0;
    }
    return real_of(is_negative, quotient | (rest != 0), a.exponent - b.exponent - TOP);
}

/* One bit of the root for each two of the operand. */
static inline struct real real_root(struct real a)
{
    enum { ROOT_BITS = 120 };
    if (a.is_negative && a.kind != KIND_ZERO)
        return special(KIND_NAN, false);
    if (a.kind != KIND_FINITE)
        return a;
    int odd = a.exponent & 1;
    bits digits = a.significand << odd, root = 0, rest = 0;
    for (int i = 0; i < ROOT_BITS; i++, digits <<= 2) {
        bits trial = root << 2 | 1;
        rest = rest << 2 | digits >> 126;
        root = root << 1 | (rest >= trial);
        rest -= root & 1 ? trial : 0;
    }
    return real_of(false, root | (rest != 0), (a.exponent - odd) / 2 + 64 - ROOT_BITS);
}
