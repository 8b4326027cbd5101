/* sin, cos, tan and sincos, and the forms that take half turns. */
#include "kernels/builtins/math/trigonometric.h"

LIBM(sin, (T x), (x))
LIBM(cos, (T x), (x))
LIBM(tan, (T x), (x))

/* Past this, the rounded 1 / pi may choose a multiple that leaves more than the polynomials cover.
 */
HELPER bool is_huge(T x)
{
    return !RELAXED && absolute(x) > BY_TYPE(0x1p16f, 0x1p40);
}

#define UNLESS_HUGE(name, expression)                                                              \
    UNARY_FUNCTION(T, name)                                                                        \
    {                                                                                              \
        T result = expression;                                                                     \
        if (RARELY(is_huge(x)))                                                                    \
            result = call_##name(x);                                                               \
        return result;                                                                             \
    }
UNLESS_HUGE(sin, sine(x, RELAXED))
UNLESS_HUGE(cos, cosine(x, RELAXED))
/* The relaxed bound of tan is relative, so it needs the whole reduction. */
UNLESS_HUGE(tan, tangent(x, false))

BUILTIN T sincos(T x, private T *cosine)
{
    struct sine_and_cosine pair = sine_and_cosine(x, RELAXED);
    if (RARELY(is_huge(x)))
        pair = (struct sine_and_cosine){call_sin(x), call_cos(x)};
    *cosine = pair.cosine;
    return pair.sine;
}

/* Exact, and between -1 and 1. */
HELPER T without_whole_turns(T x)
{
    return multiply_add(__builtin_elementwise_rint(x * HALF), -2, x);
}

HELPER T sinpi_reduced(T r)
{
    return r * sinpi_terms(r * r);
}

UNARY_FUNCTION(T, sinpi)
{
    T turn = without_whole_turns(x), size = absolute(turn);
    T r = at_most(size, 1 - size);
    return with_sign_of(sinpi_reduced(r), r == 0 ? x : turn);
}

UNARY(T, cospi, sinpi_reduced(HALF - absolute(without_whole_turns(x))))

/* The quotient's zeros and infinities have the signs that the specification asks for. */
UNARY(T, tanpi, sinpi(x) / cospi(x))

VECTORIZE_VP(T, sincos, T, T)
