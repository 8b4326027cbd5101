/* fmod, remainder and remquo. All are exact. */
#include "kernels/builtins/math/real.h"

LIBM(fmod, (T x, T y), (x, y))

/* The specification asks for this many values of remquo's quotient. */
#define QUOTIENT_MODULUS 128

struct division {
    T quotient, rest;
};

/* Of magnitudes. While the quotient is small, its rounded value is right or one too large. A long
 * division by libm first removes the high bits of a larger one. */
HELPER struct division divide(T a, T b)
{
    if (RARELY(!(a < b * (HALF / EPSILON))))
        a = call_fmod(a, b * QUOTIENT_MODULUS);
    T quotient = __builtin_elementwise_trunc(a / b);
    T rest = __builtin_elementwise_fma(-quotient, at_most(b, BY_TYPE(FLT_MAX, DBL_MAX)), a);
    return has_sign(rest) ? (struct division){quotient - 1, rest + b}
                          : (struct division){quotient, rest};
}

HELPER struct division divide_to_nearest(T x, T y)
{
    T b = absolute(y);
    struct division down = divide(absolute(x), b);
    bool odd = bits_of(down.quotient + ROUNDER) & 1;
    bool up = (down.rest > b - down.rest) | ((down.rest == b - down.rest) & odd);
    T rest = up ? down.rest - b : down.rest;
    return (struct division){up ? down.quotient + 1 : down.quotient, has_sign(x) ? -rest : rest};
}

BUILTIN T fmod(T x, T y)
{
    return with_sign_of(divide(absolute(x), absolute(y)).rest, x);
}

BUILTIN T remainder(T x, T y)
{
    return divide_to_nearest(x, y).rest;
}

BUILTIN T remquo(T x, T y, private int *quotient)
{
    struct division nearest = divide_to_nearest(x, y);
    int low = bits_of(nearest.quotient + ROUNDER) % QUOTIENT_MODULUS;
    *quotient = nearest.rest != nearest.rest ? 0 : has_sign(x) != has_sign(y) ? -low : low;
    return nearest.rest;
}

VECTORIZE_VV(T, fmod, T, T)
VECTORIZE_VV(T, remainder, T, T)
VECTORIZE_VVP(T, remquo, T, T, int)
