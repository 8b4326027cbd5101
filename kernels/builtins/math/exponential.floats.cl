/* exp, exp2, exp10 and expm1. */
#include "kernels/builtins/math/exponential.h"

UNARY_FUNCTION(T, exp)
{
    x = within(x, -EXPONENT_LIMIT * LN2, EXPONENT_LIMIT * LN2);
    struct exponent n = nearest_exponent(x, LOG2E, SCALE_BIAS);
    T r = RELAXED ? multiply_add(n.value, -LN2, x) : reduce_by_ln2(x, n);
    return scale(exp_reduced(r), n);
}

UNARY(T, exp2, exp2_any(x))

UNARY_FUNCTION(T, exp10)
{
    if (RELAXED)
        return exp2_any(x * LOG2_10);
    x = within(x, -EXPONENT_LIMIT / LOG2_10, EXPONENT_LIMIT / LOG2_10);
    struct exponent n = nearest_exponent(x, LOG2_10, SCALE_BIAS);
    T r = multiply_add(n.value, -LOG10_2_LOW, multiply_add(n.value, -LOG10_2_HIGH, x));
    return scale(multiply_add(r, exp10_terms(r), 1), n);
}

/* 2^n (e^r - 1) + (2^n - 1), computed at half its size since 2^n alone may overflow. */
UNARY_FUNCTION(T, expm1)
{
    T bounded = within(x, -(FRACTION_BITS + 4) * LN2, (BIAS + (T)1.25) * LN2);
    struct exponent n = nearest_exponent(bounded, LOG2E, BIAS - 1);
    T r = reduce_by_ln2(bounded, n);
    T factor = power_of_two(n);
    T halved = multiply_add(factor, multiply_add(r * r, expm1_terms(r), r), factor - HALF);
    return absolute(x) < EPSILON / 4 ? x : halved + halved;
}
