/* What the specification calls the common functions: limits, steps, blends and angles. */
#include "kernels/builtins/ranges.h"

#pragma OPENCL FP_CONTRACT ON

#define W WORKING(T)

BINARY(T, min, y < x ? y : x)
VECTORIZE_VS(T, min, T, T)
BINARY(T, max, x < y ? y : x)
VECTORIZE_VS(T, max, T, T)

TERNARY(T, clamp, fmin(fmax(x, y), z))
VECTORIZE_VSS(T, clamp, T, T, T)

BUILTIN T mix(T from, T to, T fraction)
{
    return (W)from + ((W)to - (W)from) * (W)fraction;
}
VECTORIZE_VVV(T, mix, T, T, T)
VECTORIZE_VVS(T, mix, T, T, T)

BUILTIN T step(T edge, T x)
{
    return x < edge ? (T)0 : (T)1;
}
VECTORIZE_VV(T, step, T, T)
VECTORIZE_SV(T, step, T, T)

BUILTIN T smoothstep(T start, T end, T x)
{
    W t = clamp(((W)x - (W)start) / ((W)end - (W)start), (W)0, (W)1);
    return t * t * (3 - 2 * t);
}
VECTORIZE_VVV(T, smoothstep, T, T, T)
VECTORIZE_SSV(T, smoothstep, T, T, T)

UNARY_FUNCTION(T, sign)
{
    T unit = __builtin_elementwise_copysign(x == 0 ? (T)0 : (T)1, x);
    return x == x ? unit : (T)0;
}

UNARY(T, degrees, (W)(180 / M_PI) * (W)x)
UNARY(T, radians, (W)(M_PI / 180) * (W)x)
