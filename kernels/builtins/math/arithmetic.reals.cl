/* The exact functions of signs, order and products. */
#include "kernels/builtins/overloads.h"

typedef UNSIGNED(T) word;

UNARY(T, fabs, __builtin_elementwise_abs(x))
BINARY(T, copysign, __builtin_elementwise_copysign(x, y))

/* LLVM's own minimum and maximum of halves would call libm for each lane. */
BINARY(T, fmin, BITS(T) > 16 ? __builtin_elementwise_minnum(x, y) : y < x || x != x ? y : x)
BINARY(T, fmax, BITS(T) > 16 ? __builtin_elementwise_maxnum(x, y) : y > x || x != x ? y : x)
BINARY(T, minmag, fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
BINARY(T, maxmag, fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
BINARY(T, fdim, x <= y ? 0 : x - y)

BUILTIN T nan(word code)
{
    return AS(T, (word)(AS(word, (T)INFINITY) | AS(word, (T)1.5) | code));
}

/* A number's place among all others, with both zeros at 0. Flushing does not affect it. */
HELPER SIGNED(T) rank(T x)
{
    SIGNED(T) magnitude = AS(SIGNED(T), fabs(x));
    return AS(SIGNED(T), x) < 0 ? -magnitude : magnitude;
}

BINARY_FUNCTION(T, nextafter)
{
    SIGNED(T) from = rank(x), to = rank(y);
    word step = (from < to) == (from > 0) ? 1 : -1;
    T next = from == 0 ? copysign(AS(T, (word)1), y) : AS(T, (word)(AS(word, x) + step));
    return __builtin_isunordered(x, y) ? x + y : from == to ? y : next;
}

#if BITS(T) == 16
/* The product is exact in float. An inexact sum is moved to its odd neighbour, which the rounding
 * to half cannot take for a tie. */
TERNARY_FUNCTION(half, fma)
{
    float product = (float)x * (float)y, sum = product + z, part = sum - product;
    float lost = (product - (sum - part)) + (z - part);
    int odd = (as_int(sum) + ((as_int(sum) ^ as_int(lost)) >> 31)) | 1;
    return (half)(__builtin_islessgreater(lost, 0.0f) ? as_float(odd) : sum);
}

TERNARY(half, mad, (x * y) + z)
#else
TERNARY(T, fma, __builtin_elementwise_fma(x, y, z))

TERNARY_FUNCTION(T, mad)
{
#pragma clang fp contract(on)
    return x * y + z;
}
#endif

VECTORIZE_VS(T, fmin, T, T)
VECTORIZE_VS(T, fmax, T, T)
VECTORIZE_V(T, nan, UNSIGNED(T))
