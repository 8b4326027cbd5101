/* Sine and cosine of moderate arguments. The argument loses a multiple of pi or of pi / 2, whose
 * three parts leave enough bits however close the multiple is (Cody and Waite). */
#pragma once

#include "kernels/builtins/math/real.h"

#define PI BY_TYPE(M_PI_F, M_PI)
#define INVERSE_PI BY_TYPE(M_1_PI_F, M_1_PI)

struct sine_and_cosine {
    T sine, cosine;
};

/* x - n * unit * pi. The parts of pi are all positive, which keeps the sign of a zero. */
HELPER T reduce_by_pi(T x, T n, T unit, bool relaxed)
{
    T r = fused(n, -unit * PI_HIGH, x);
    if (relaxed)
        return multiply_add(n, -unit * PI_LOW, r);
    return multiply_add(n, -unit * PI_LOWEST, fused(n, -unit * PI_LOW, r));
}

/* sin r, for |r| up to pi / 2. */
HELPER T sine_reduced(T r, bool relaxed)
{
    T z = r * r;
    return r * multiply_add(z, relaxed ? BY_TYPE(relaxed_sin_terms(z), 0) : sin_terms(z), 1);
}

HELPER T sine(T x, bool relaxed)
{
    T rounded = multiply_add(x, INVERSE_PI, ROUNDER);
    T r = reduce_by_pi(x, rounded - ROUNDER, 1, relaxed);
    return sine_reduced(negate_if_odd(r, rounded), relaxed);
}

/* cos((n - 1/2) pi + r) is (-1)^n sin r. */
HELPER T cosine(T x, bool relaxed)
{
    T rounded = multiply_add(x, INVERSE_PI, HALF) + ROUNDER;
    T r = reduce_by_pi(x, rounded - ROUNDER - HALF, 1, relaxed);
    return sine_reduced(negate_if_odd(r, rounded), relaxed);
}

/* The sine and cosine of what is left after n quarter turns, and n + ROUNDER. */
HELPER struct sine_and_cosine octant(T x, bool relaxed, private T *rounded)
{
    *rounded = multiply_add(x, 2 * INVERSE_PI, ROUNDER);
    T r = reduce_by_pi(x, *rounded - ROUNDER, HALF, relaxed), z = r * r;
    return (struct sine_and_cosine){r * multiply_add(z, sin_octant_terms(z), 1),
                                    multiply_add(z, cos_octant_terms(z), 1)};
}

/* A quarter turn, if the count of them is odd. */
HELPER struct sine_and_cosine turn_if_odd(struct sine_and_cosine pair, T rounded)
{
    bool odd = has_sign(from_bits(bits_of(rounded) << (BITS(T) - 1)));
    return (struct sine_and_cosine){odd ? pair.cosine : pair.sine,
                                    negate_if_odd(odd ? pair.sine : pair.cosine, rounded)};
}

HELPER struct sine_and_cosine sine_and_cosine(T x, bool relaxed)
{
    T rounded;
    struct sine_and_cosine pair = octant(x, relaxed, &rounded);
    pair = turn_if_odd(pair, rounded);
    word half_turn = (bits_of(rounded) << (BITS(T) - 2)) & SIGN_MASK;
    return (struct sine_and_cosine){from_bits(bits_of(pair.sine) ^ half_turn),
                                    from_bits(bits_of(pair.cosine) ^ half_turn)};
}

HELPER T tangent(T x, bool relaxed)
{
    T rounded;
    struct sine_and_cosine pair = octant(x, relaxed, &rounded);
    pair = turn_if_odd(pair, rounded);
    return pair.sine / pair.cosine;
}
