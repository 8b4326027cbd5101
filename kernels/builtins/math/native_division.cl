/* Native division. The flags let LLVM share or hoist a reciprocal. They do not rule out infinities,
 * on which callers rely. */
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

VECTORIZE_VV(float, native_divide, float, float)
VECTORIZE_V(float, native_recip, float)
