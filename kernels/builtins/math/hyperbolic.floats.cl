/* The hyperbolic functions and their inverses. */
#include "kernels/builtins/math/logarithm.h"

/* (e^a + sign e^-a) / 2 without a division: the even and odd parts of e^r serve both exponentials.
 * The sums are formed at a quarter of their size, since 2^n alone may overflow. */
HELPER T exponential_mean(T a, T sign)
{
    a = at_most(a, (BIAS + (T)2.25) * LN2);
    struct exponent n = nearest_exponent(a, LOG2E, BIAS - 3);
    T r = reduce_by_ln2(a, n), z = r * r;
    T up = power_of_two(n);
    /* Where this underflows, the borrow makes it negative. */
    T down = sign * at_least(from_bits(2 * bits_of((T)0.125) - bits_of(up)), 0);
    T odd = multiply_add(r * z, sinh_terms(z), r);
    T rest = multiply_add(up + down, z * cosh_terms(z), (up - down) * odd);
    return (up + down + rest) * 4;
}

UNARY_FUNCTION(T, sinh)
{
    T a = absolute(x);
    return a < EPSILON ? x : with_sign_of(exponential_mean(a, -1), x);
}

UNARY(T, cosh, exponential_mean(absolute(x), 1))

/* q / (q + 2), where q is e^2x - 1. The quotient hides the error of reducing by a rounded ln 2. */
UNARY_FUNCTION(T, tanh)
{
    const T limit = (FRACTION_BITS + 4) * LN2;
    T doubled = within(x + x, -limit, limit);
    struct exponent n = nearest_exponent(doubled, LOG2E, BIAS);
    T r = multiply_add(n.value, -LN2, doubled), factor = power_of_two(n);
    T q = multiply_add(factor, r * multiply_add(r, expm1_terms(r), 1), -(1 - factor));
    return q / (q + 2);
}

/* Past this, both inverses are log 2x, and x^2 might overflow. */
#define LARGE (1 / EPSILON)

UNARY_FUNCTION(T, asinh)
{
    T a = absolute(x), excess = a + a * a / (1 + square_root(multiply_add(a, a, 1)));
    return with_sign_of(log1p_doubled(a > LARGE ? a : excess, a > LARGE ? 1 : 0), x);
}

UNARY_FUNCTION(T, acosh)
{
    T t = x - 1, excess = t + square_root(multiply_add(t, t, t + t));
    return log1p_doubled(x > LARGE ? x : x < 1 ? NOT_A_NUMBER : excess, x > LARGE ? 1 : 0);
}

UNARY_FUNCTION(T, atanh)
{
    T a = absolute(x);
    return with_sign_of(log1p_doubled((a + a) / (1 - a), 0) * HALF, x);
}
