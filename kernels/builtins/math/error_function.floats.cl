/* erf and erfc, each from one rational function over its whole range. */
#include "kernels/builtins/math/exponential.h"

/* Past the limit the quotient stays constant, so the product grows and is cut off at 1. */
UNARY_FUNCTION(T, erf)
{
    T z = at_most(x * x, ERF_SQUARE_LIMIT);
    return within(x * (erf_numerator(z) / erf_denominator(z)), -1, 1);
}

/* e^(-a^2) times a slowly falling quotient. The square is never rounded. */
UNARY_FUNCTION(T, erfc)
{
    T a = at_most(absolute(x), ERFC_LIMIT);
    struct exponent n = nearest_exponent(a * a, -LOG2E, SCALE_BIAS);
    T r = multiply_add(n.value, -LN2_LOW, fused(-a, a, n.value * -LN2_HIGH));
    T tail = scale(exp_reduced(r) * erfc_numerator(a) / erfc_denominator(a), n);
    return has_sign(x) ? 2 - tail : tail;
}
