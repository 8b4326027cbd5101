/* Native division and square roots. The flags let LLVM use a CPU's estimate of the reciprocal root,
 * and share or hoist a reciprocal. They do not rule out infinities, on which callers rely. */
#include "kernels/builtins/overloads.h"

#pragma clang fp reciprocal(on) reassociate(on) contract(fast)

BUILTIN float native_divide(float x, float y)
{
    return x / y;
}

BUILTIN float native_recip(float x)
{
    return 1 / x;
}

BUILTIN float native_sqrt(float x)
{
    return __builtin_elementwise_sqrt(x);
}

BUILTIN float native_rsqrt(float x)
{
    if (__weft_relaxed_math() && __weft_has_root_estimate())
        return __weft_root_estimate(x);
    return 1 / __builtin_elementwise_sqrt(x);
}

VECTORIZE_VV(float, native_divide, float, float)
VECTORIZE_V(float, native_recip, float)
VECTORIZE_V(float, native_sqrt, float)
VECTORIZE_V(float, native_rsqrt, float)
