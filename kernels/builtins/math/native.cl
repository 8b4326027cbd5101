/* The native_ and half_ functions of float. A native_ function does without subnormal results and
 * huge angles. A half_ function keeps every special case of the full one. */
#define T float

#include "kernels/builtins/math/logarithm.h"
#include "kernels/builtins/math/trigonometric.h"

/* The limits give an exponent field of all zeros or all ones, so one product does the scaling. */
HELPER float quick_exp2(float x)
{
    x = within(x, -BIAS, BIAS + 1);
    struct exponent n = nearest_exponent(x, 1, BIAS);
    return exp2_reduced(x - n.value) * power_of_two(n);
}

HELPER float quick_log2(float x)
{
    struct decomposition parts = decompose(x);
    float f = parts.mantissa - 1;
    return multiply_add(f, quick_log2_terms(f), parts.exponent);
}

/* Programs from GPUs count on nearly full precision, so Newton's step is left out only under
 * relaxed math. Where the estimate is zero or infinite, as it may be for a subnormal x, the step's
 * factor is a NaN or negative. The comparison replaces it. */
HELPER float quick_rsqrt(float x)
{
    if (!__weft_has_root_estimate())
        return 1 / square_root(x);
    float estimate = __weft_root_estimate(x);
    float factor = multiply_add(x * estimate, -HALF * estimate, 1 + HALF);
    return RELAXED ? estimate : estimate * (factor > HALF ? factor : HALF);
}

UNARY(float, native_exp, quick_exp2(x * LOG2E))
UNARY(float, native_exp2, quick_exp2(x))
UNARY(float, native_exp10, quick_exp2(x * LOG2_10))
UNARY(float, native_log, quick_log2(x) * LN2)
UNARY(float, native_log2, quick_log2(x))
UNARY(float, native_log10, quick_log2(x) * (1 / LOG2_10))
UNARY(float, native_sin, sine(x, true))
UNARY(float, native_cos, cosine(x, true))
UNARY(float, native_tan, tangent(x, true))
UNARY(float, native_sqrt, square_root(x))
UNARY(float, native_rsqrt, quick_rsqrt(x))
BINARY(float, native_powr, quick_exp2(quick_log2(x) * y))

UNARY(float, half_exp, exp(x))
UNARY(float, half_exp2, exp2(x))
UNARY(float, half_exp10, exp2_any(x * LOG2_10))
UNARY(float, half_log, native_log(x))
UNARY(float, half_log2, native_log2(x))
UNARY(float, half_log10, native_log10(x))
UNARY(float, half_sin, sin(x))
UNARY(float, half_cos, cos(x))
UNARY(float, half_tan, tan(x))
UNARY(float, half_sqrt, square_root(x))
UNARY(float, half_rsqrt, 1 / square_root(x))
UNARY(float, half_recip, 1 / x)
BINARY(float, half_divide, x / y)
BINARY(float, half_powr, exp2_any(quick_log2(x) * y))
