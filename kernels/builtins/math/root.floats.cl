/* sqrt, rsqrt, cbrt and hypot. */
#include "kernels/builtins/math/logarithm.h"

UNARY(T, sqrt, square_root(x))

/* Refines the CPU's estimate by two terms of the series of (1 - e)^(-1/2). That takes a fraction of
 * the time of a root and a division, which wait for the same unit. */
UNARY_FUNCTION(T, rsqrt)
{
    if (!IS_FLOAT || !__weft_has_root_estimate() || !__weft_has_fma())
        return 1 / square_root(x);
    T estimate = __weft_root_estimate(x), e = multiply_add(x * estimate, -estimate, 1);
    T result = multiply_add(estimate * e, multiply_add(e, 0.375f, 0.5f), estimate);
    if (RARELY(!(absolute(e) < 1)))
        result = 1 / square_root(x);
    return result;
}

/* |x| is 2^3n a, with a = 2^rest m and rest -1, 0 or 1. A polynomial estimates a^(-1/3), which
 * Newton's method refines without a division. */
UNARY_FUNCTION(T, cbrt)
{
    const T third = (T)1 / 3, up = (T)1.2599210498948732, down = 1 / up;
    struct decomposition parts = decompose(absolute(x));
    struct exponent n = nearest_exponent(parts.exponent, third, BIAS);
    T rest = multiply_add(n.value, -3, parts.exponent);
    T a = parts.mantissa * power_of_two(nearest_exponent(rest, 1, BIAS));
    T inverse = cbrt_terms(parts.mantissa) * (rest > 0 ? down : rest < 0 ? up : 1);
    if (!IS_FLOAT) {
        T shortfall = multiply_add(a * inverse, -inverse * inverse, 1);
        inverse = multiply_add(inverse * third, shortfall, inverse);
    }
    T square = inverse * inverse, root = a * square;
    root = multiply_add(multiply_add(root * root, -root, a), square * third, root);
    return is_finite(parts.exponent) ? with_sign_of(root * power_of_two(n), x) : x + x;
}

BINARY_FUNCTION(T, hypot)
{
    T sum = multiply_add(x, x, y * y), result = square_root(sum);
    if (RARELY(!(sum > SMALLEST_NORMAL / EPSILON && sum < INFINITE))) {
        const T large = power_of_two(BIAS * 3 / 4), small = 1 / large;
        T factor = sum > 1 ? small : large, a = x * factor, b = y * factor;
        result = square_root(multiply_add(a, a, b * b)) * (sum > 1 ? large : small);
        result = absolute(x) == INFINITE || absolute(y) == INFINITE ? INFINITE : result;
    }
    return result;
}
