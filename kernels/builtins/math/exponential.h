/* The steps that every function built on an exponential shares: the argument becomes n ln 2 + r,
 * a polynomial gives e^r, and integer operations on n give 2^n. */
#pragma once

#include "kernels/builtins/math/real.h"

#define LN2 BY_TYPE(M_LN2_F, M_LN2)
#define LOG2E BY_TYPE(M_LOG2E_F, M_LOG2E)
#define LOG2_10 ((T)(M_LN10 / M_LN2))

/* 2^n is zero or infinite past this, by a margin that no polynomial makes up for. */
#define EXPONENT_LIMIT ((T)(BIAS + FRACTION_BITS + 4))

/* An integer n as a number, and as the sum n + bias + ROUNDER. With BIAS, the sum's lowest bits are
 * the exponent field of 2^n. With SCALE_BIAS, they are the sum of two factors' fields. */
struct exponent {
    T value, rounded;
};

#define SCALE_BIAS (2 * BIAS)

/* The integer nearest to x * factor. */
HELPER struct exponent nearest_exponent(T x, T factor, int bias)
{
    T rounded = multiply_add(x, factor, ROUNDER + bias);
    return (struct exponent){rounded - (ROUNDER + bias), rounded};
}

/* 2^(n + bias - BIAS), which must be normal. */
HELPER T power_of_two(struct exponent n)
{
    return from_bits(bits_of(n.rounded) << FRACTION_BITS);
}

/* x 2^n for an n with SCALE_BIAS, up to EXPONENT_LIMIT, in two steps of which only the second
 * rounds. The sum of the fields reaches the sign bit from n = 2 up. */
HELPER T scale(T x, struct exponent n)
{
    word fields = bits_of(n.rounded) << FRACTION_BITS;
    T last = has_sign(from_bits(fields)) ? power_of_two(BIAS / 2) : power_of_two(-BIAS / 2);
    return x * from_bits(fields - bits_of(last)) * last;
}

/* x - n ln 2. LN2_HIGH is short enough for an exact product. */
HELPER T reduce_by_ln2(T x, struct exponent n)
{
    return multiply_add(n.value, -LN2_LOW, multiply_add(n.value, -LN2_HIGH, x));
}

HELPER T exp_reduced(T r)
{
    return multiply_add(r, exp_terms(r), 1);
}

HELPER T exp2_reduced(T r)
{
    return multiply_add(r, exp2_terms(r), 1);
}

HELPER T exp2_any(T x)
{
    x = within(x, -EXPONENT_LIMIT, EXPONENT_LIMIT);
    struct exponent n = nearest_exponent(x, 1, SCALE_BIAS);
    return scale(exp2_reduced(x - n.value), n);
}
