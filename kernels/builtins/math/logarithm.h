/* The steps that every function built on a logarithm shares: the argument becomes 2^k (1 + f), with
 * 1 + f between the square roots of 1/2 and 2, and a polynomial gives log(1 + f). */
#pragma once

#include "kernels/builtins/math/exponential.h"

#define SQRT_HALF BY_TYPE(M_SQRT1_2_F, M_SQRT1_2)

/* An exponent field placed in the lowest bits of FIELD_BASE is worth its value plus FIELD_OFFSET.
 * Unlike a conversion, that works on doubles in every instruction set. */
#define FIELD_BASE (1 / EPSILON)
#define FIELD_OFFSET (FIELD_BASE + BIAS)

struct decomposition {
    T exponent, mantissa;
};

/* Bits whose exponent field is that of 2^k. */
HELPER word centered_bits(T x)
{
    return bits_of(x) + (bits_of(1) - bits_of(SQRT_HALF));
}

HELPER T exponent_field(word bits)
{
    return from_bits((bits >> FRACTION_BITS) | bits_of(FIELD_BASE));
}

/* The logarithm, in any base, of what is not a positive finite number. */
HELPER T special_logarithm(T x)
{
    return x == 0 ? -INFINITE : x > 0 ? INFINITE : NOT_A_NUMBER;
}

HELPER struct decomposition decompose(T x, T offset)
{
    word bits = centered_bits(x);
    return (struct decomposition){exponent_field(bits) + offset,
                                  from_bits((bits & FRACTION_MASK) + bits_of(SQRT_HALF))};
}

/* The mantissa is always in range. If x is not positive and finite the exponent is its logarithm,
 * and so carries through any sum to the result. */
HELPER struct decomposition decompose(T x)
{
    T offset = -FIELD_OFFSET;
    if (RARELY(bits_of(x) - bits_of(SMALLEST_NORMAL) >=
               bits_of(INFINITE) - bits_of(SMALLEST_NORMAL))) {
        offset = x > 0 && x < INFINITE ? offset - FRACTION_BITS : special_logarithm(x);
        x *= 1 / EPSILON;
    }
    return decompose(x, offset);
}

/* log(1 + f) - f + addend. With s = f / (2 + f), log(1 + f) is an odd series in s whose first term
 * is f - s f. For float, the longer polynomial in f is cheaper than the division. */
HELPER T log_tail(T f, T addend)
{
#if IS_FLOAT
    return multiply_add(f * f, log_terms(f), addend);
#else
    T s = f / (2 + f), z = s * s;
    return multiply_add(s, multiply_add(z, log_terms(z), -f), addend);
#endif
}

HELPER T log2_of(struct decomposition parts)
{
    T f = parts.mantissa - 1;
    return multiply_add(f, LOG2E, multiply_add(log_tail(f, -(T)0), LOG2E, parts.exponent));
}

/* log(1 + x) + doublings * ln 2. The rounded 1 + x gives only k, and f is x 2^-k - (1 - 2^-k). */
HELPER T log1p_doubled(T x, T doublings)
{
    T offset = doublings - FIELD_OFFSET;
    if (RARELY(!(x > -1 && x < power_of_two(BIAS - 2)))) {
        bool huge = x > 0 && x < INFINITE;
        offset = huge ? offset + 4 : special_logarithm(x + 1);
        x = huge ? x / 16 : 0;
    }
    word bits = centered_bits(x + 1);
    T k = exponent_field(bits) + offset;
    T shrink = from_bits(2 * bits_of(1) - (bits & ~FRACTION_MASK));
    T f = multiply_add(x, shrink, shrink - 1);
    return multiply_add(k, LN2_HIGH, f) + log_tail(f, k * LN2_LOW);
}
