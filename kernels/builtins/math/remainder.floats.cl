/* fmod, remainder and remquo. All are exact. */
#include "kernels/builtins/math/real.h"

LIBM(fmod, (T x, T y), (x, y))

/* The specification asks for this many values of remquo's quotient. */
#define QUOTIENT_MODULUS 128

/* `rest` and `divisor` count in `unit`s. */
struct division {
    T quotient, rest, divisor, unit;
};

/* Divides two magnitudes. While the quotient is small, its rounded value is right or one too large.
 * A long division by libm first removes the high bits of a larger one. A tiny divisor is scaled, so
 * that no step on the way is subnormal and might be flushed. */
HELPER struct division divide(T a, T b)
{
    bool tiny = b < SMALLEST_NORMAL / EPSILON;
    T unit = 1;
    if (RARELY(tiny || !(a < b * (HALF / EPSILON)))) {
        unit = tiny ? EPSILON : 1;
        b /= unit;
        a = call_fmod(call_fmod(a, b * QUOTIENT_MODULUS) / unit, b * QUOTIENT_MODULUS);
    }
    T quotient = __builtin_elementwise_trunc(a / b);
    T rest = __builtin_elementwise_fma(-quotient, at_most(b, BY_TYPE(FLT_MAX, DBL_MAX)), a);
    return rest < 0 ? (struct division){quotient - 1, rest + b, b, unit}
                    : (struct division){quotient, rest, b, unit};
}

HELPER struct division divide_to_nearest(T x, T y)
{
    struct division d = divide(absolute(x), absolute(y));
    bool odd = bits_of(d.quotient + ROUNDER) & 1;
    bool up = (d.rest > d.divisor - d.rest) | ((d.rest == d.divisor - d.rest) & odd);
    d.quotient = up ? d.quotient + 1 : d.quotient;
    d.rest = (up ? d.rest - d.divisor : d.rest) * with_sign_of(d.unit, x);
    return d;
}

BINARY_FUNCTION(T, fmod)
{
    struct division d = divide(absolute(x), absolute(y));
    return with_sign_of(d.rest * d.unit, x);
}

BINARY(T, remainder, divide_to_nearest(x, y).rest)

BUILTIN T remquo(T x, T y, private int *quotient)
{
    struct division nearest = divide_to_nearest(x, y);
    int low = bits_of(nearest.quotient + ROUNDER) % QUOTIENT_MODULUS;
    *quotient = nearest.rest != nearest.rest ? 0 : has_sign(x) != has_sign(y) ? -low : low;
    return nearest.rest;
}

VECTORIZE_VVP(T, remquo, T, T, int)
