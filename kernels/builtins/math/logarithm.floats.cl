/* log, log2, log10 and log1p. */
#include "kernels/builtins/math/logarithm.h"

UNARY_FUNCTION(T, log)
{
    struct decomposition parts = decompose(x);
    T f = parts.mantissa - 1;
    return multiply_add(parts.exponent, LN2, log_tail(f, f));
}

UNARY(T, log2, log2_of(decompose(x)))

UNARY_FUNCTION(T, log10)
{
    struct decomposition parts = decompose(x);
    T k = parts.exponent, f = parts.mantissa - 1;
    T low = multiply_add(log_tail(f, -(T)0), (T)M_LOG10E, k * LOG10_2_LOW);
    return multiply_add(k, LOG10_2_HIGH, multiply_add(f, (T)M_LOG10E, low));
}

UNARY(T, log1p, x == 0 ? x : log1p_doubled(x, 0))
