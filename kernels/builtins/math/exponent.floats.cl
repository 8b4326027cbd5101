/* The functions that read or change a number's exponent. */
#include "kernels/builtins/math/real.h"

HELPER int clamp_exponent(int n)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(n, 1 - BIAS), BIAS);
}

/* Three factors reach from any number to any other. The largest comes last, so that a product that
 * was rounded before it ends as zero: the result is rounded once. */
BUILTIN T ldexp(T x, int n)
{
    int last = clamp_exponent(n), middle = clamp_exponent(n - last);
    int first = clamp_exponent(n - last - middle);
    return x * power_of_two(first) * power_of_two(middle) * power_of_two(last);
}

BUILTIN T frexp(T x, private int *exponent)
{
    bool subnormal = absolute(x) < SMALLEST_NORMAL, ordinary = is_finite(x) & (x != 0);
    word bits = bits_of(subnormal ? x / EPSILON : x);
    int field = (bits & ~SIGN_MASK) >> FRACTION_BITS;
    *exponent = ordinary ? field - (BIAS - 1) - (subnormal ? FRACTION_BITS : 0) : 0;
    return ordinary ? from_bits((bits & (SIGN_MASK | FRACTION_MASK)) | bits_of(HALF)) : x + x;
}

UNARY_FUNCTION(int, ilogb)
{
    int exponent;
    frexp(x, &exponent);
    return x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : is_finite(x) ? exponent - 1 : INT_MAX;
}

UNARY_FUNCTION(T, logb)
{
    int exponent;
    frexp(x, &exponent);
    return x == 0 ? -INFINITE : is_finite(x) ? (T)(exponent - 1) : x * x;
}

VECTORIZE_VV(T, ldexp, T, int)
VECTORIZE_VS(T, ldexp, T, int)
VECTORIZE_VP(T, frexp, T, int)
