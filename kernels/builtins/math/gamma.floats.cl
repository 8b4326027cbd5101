/* The gamma function and its logarithm, from libm. */
#include "kernels/builtins/math/real.h"

LIBM(tgamma, (T x), (x))

/* Unlike lgamma, this writes to no variable of the host's. */
T libm_lgamma_r(T x, private int *sign) __asm__(BY_TYPE("lgammaf_r", "lgamma_r"));

/* libm must not be given a subnormal number that the CPU treats as zero. */
static __attribute__((noinline, cold, const)) T call_lgamma(T x)
{
    int sign;
    return x == 0 ? INFINITE : libm_lgamma_r(x, &sign);
}

UNARY(T, tgamma, call_tgamma(x))
UNARY(T, lgamma, call_lgamma(x))

/* Gamma has poles at zero and the negative integers, and changes sign at each. */
BUILTIN T lgamma_r(T x, private int *sign)
{
    T whole = __builtin_elementwise_floor(x);
    bool odd = __builtin_elementwise_floor(whole * HALF) < whole * HALF;
    *sign = x <= 0 && x == whole ? 0 : x < 0 && odd ? -1 : 1;
    return call_lgamma(x);
}

VECTORIZE_VP(T, lgamma_r, T, int)
