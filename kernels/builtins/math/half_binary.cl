/* The functions of half with more than one parameter, computed in float. */
#include "kernels/builtins/math/widened.h"

WIDEN_BINARY(atan2, half, float)
WIDEN_BINARY(atan2pi, half, float)
WIDEN_BINARY(fmod, half, float)
WIDEN_BINARY(hypot, half, float)
WIDEN_BINARY(pow, half, float)
WIDEN_BINARY(powr, half, float)
WIDEN_BINARY(remainder, half, float)
WIDEN_BINARY(pown, int, int)
WIDEN_BINARY(rootn, int, int)
WIDEN_BINARY(ldexp, int, int)
VECTORIZE_VS(half, ldexp, half, int)

WIDEN_WITH_OUTPUT(frexp, int, int)
WIDEN_WITH_OUTPUT(lgamma_r, int, int)
WIDEN_WITH_OUTPUT(sincos, half, float)

BUILTIN half remquo(half x, half y, private int *quotient)
{
    return (half)remquo((float)x, (float)y, quotient);
}
VECTORIZE_VVP(half, remquo, half, half, int)
