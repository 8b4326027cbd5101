/* Rounding to an integer, and splitting a number there. */
#include "kernels/builtins/overloads.h"

/* The largest T below 1. */
#define ALMOST_ONE AS(T, (UNSIGNED(T))(AS(UNSIGNED(T), (T)1) - 1))

UNARY(T, ceil, __builtin_elementwise_ceil(x))
UNARY(T, floor, __builtin_elementwise_floor(x))
UNARY(T, rint, __builtin_elementwise_rint(x))
UNARY(T, trunc, __builtin_elementwise_trunc(x))

/* Adding a whole half would round up the number just below it. */
UNARY(T, round, trunc(x + __builtin_elementwise_copysign(ALMOST_ONE / 2, x)))

BUILTIN T modf(T x, private T *whole)
{
    *whole = trunc(x);
    return __builtin_elementwise_copysign(x == *whole ? (T)0 : x - *whole, x);
}

BUILTIN T fract(T x, private T *whole)
{
    *whole = floor(x);
    T part = x - *whole;
    if (x == 0 || __builtin_isinf(x))
        return __builtin_elementwise_copysign((T)0, x);
    return ALMOST_ONE < part ? ALMOST_ONE : part;
}

VECTORIZE_VP(T, modf, T, T)
VECTORIZE_VP(T, fract, T, T)
