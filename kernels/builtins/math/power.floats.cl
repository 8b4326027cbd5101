/* pow, pown, powr and rootn, as 2^(y log2 x). The product's absolute error is the result's relative
 * error, so the logarithm is carried as a sum of two numbers. */
#include "kernels/builtins/math/logarithm.h"

/* `estimate` is close to high + low, and alone is right where the logarithm is not finite. */
struct logarithm {
    T high, low, estimate;
};

/* Adds a * b to the high part, and returns what was rounded off. */
HELPER T accumulate(private T *high, T a, T b)
{
    T before = *high;
    *high = multiply_add(a, b, before);
    return fused(a, b, before - *high);
}

/* With s = f / (2 + f), log2(1 + f) is 2 (s + s^3 / 3 + ...) / ln 2. Float needs the first term in
 * extended precision, and double the second as well. */
HELPER struct logarithm extended_log2(T x)
{
    struct decomposition parts = decompose(x);
    T f = parts.mantissa - 1, inverse = 1 / (parts.mantissa + 1);
    T s = f * inverse, z = s * s;
    T s_low = fused(-s, f, multiply_add(s, -2, f)) * inverse;
    T high = parts.exponent;
    T low = accumulate(&high, s, 2 * LOG2E_HIGH);
#if IS_FLOAT
    low = multiply_add(s_low, 2 * LOG2E, low);
    T tail = multiply_add(z, power_terms(z), 2 * LOG2E_LOW);
#else
    low = multiply_add(s_low, multiply_add(z, 2 * LOG2E, 2 * LOG2E), low);
    T cube = z * s, cube_low = multiply_add(fused(s, s, -z), s, fused(z, s, -cube));
    low += multiply_add(cube_low, CUBE_TERM_HIGH, accumulate(&high, cube, CUBE_TERM_HIGH));
    T tail = multiply_add(z, multiply_add(z, power_terms(z), CUBE_TERM_LOW), 2 * LOG2E_LOW);
#endif
    return (struct logarithm){high, multiply_add(s, tail, low), multiply_add(s, tail, high)};
}

/* x^(y + y_low), with the special cases of powr. */
HELPER T raise(T x, T y, T y_low)
{
    if (RELAXED)
        return exp2_any(y * log2_of(decompose(x)));
    struct logarithm l = extended_log2(x);
    T estimate = y * l.estimate, bounded = within(estimate, -EXPONENT_LIMIT, EXPONENT_LIMIT);
    struct exponent n = nearest_exponent(bounded, 1, SCALE_BIAS);
    T r = multiply_add(y, l.low, fused(y, l.high, -n.value));
    r = y_low == 0 ? r : multiply_add(y_low, l.estimate, r);
    return scale(exp2_reduced(__builtin_islessgreater(estimate, bounded) ? 0 : r), n);
}

BINARY(T, powr, raise(x, y, 0))

/* For n from 1 to 7. With a literal exponent, all but a few multiplications are dead code. */
static T small_power(T x, int n)
{
    T square = x * x;
    return (n & 1 ? x : 1) * (n & 2 ? square : 1) * (n & 4 ? square * square : 1);
}

BINARY_FUNCTION(T, pow)
{
    if (RARELY((y >= 2) & (y <= 7) & (__builtin_elementwise_trunc(y) == y)))
        return small_power(x, (int)y);
    T result = raise(absolute(x), y, 0);
    if (RARELY(has_sign(x) || result != result)) {
        bool whole = __builtin_elementwise_trunc(y) == y;
        bool odd = whole & (__builtin_elementwise_trunc(y * HALF) != y * HALF);
        result = (y == 0) | (x == 1) | ((x == -1) & whole) ? 1 : result;
        result = odd ? with_sign_of(result, x) : result;
        result = !whole && x < 0 && is_finite(x) ? NOT_A_NUMBER : result;
    }
    return result;
}

/* A float cannot hold a large n, so its low bits go separately. */
BUILTIN T pown(T x, int n)
{
    if (RARELY((n >= 2) & (n <= 7)))
        return small_power(x, n);
    int low = IS_FLOAT && !RELAXED && (n > 1 << 24 || n < -(1 << 24)) ? n & 255 : 0;
    T result = raise(absolute(x), (T)(n - low), (T)low);
    result = n & 1 ? with_sign_of(result, x) : result;
    return n == 0 ? 1 : result;
}

BUILTIN T rootn(T x, int n)
{
    T y = 1 / (T)n;
    T result = raise(n & 1 ? absolute(x) : x, y, fused(-y, (T)n, 1) * y);
    return n == 0 ? NOT_A_NUMBER : n & 1 ? with_sign_of(result, x) : result;
}

VECTORIZE_VV(T, pown, T, int)
VECTORIZE_VV(T, rootn, T, int)
