/* cl_intel_bfloat16_conversions. A bfloat16 is the upper half of a float. */
#include "kernels/builtins/overloads.h"

/* Rounds to nearest even. A NaN stays one, though its payload may lie in the lower half. */
BUILTIN ushort intel_convert_bfloat16_as_ushort(float x)
{
    uint bits = as_uint(x), upper = bits >> 16;
    bool is_nan = (bits & INT_MAX) > as_uint(INFINITY);
    return is_nan ? upper | 0x40 : (bits + 0x7fff + (upper & 1)) >> 16;
}

BUILTIN float intel_convert_as_bfloat16_float(ushort x)
{
    return as_float((uint)x << 16);
}

#define VECTORS(n, ...)                                                                            \
    BUILTIN ushort##n intel_convert_bfloat16##n##_as_ushort##n(float##n a)                         \
    {                                                                                              \
        return (ushort##n)(COMPONENTS(n, CALL_V, intel_convert_bfloat16_as_ushort));               \
    }                                                                                              \
    BUILTIN float##n intel_convert_as_bfloat16##n##_float##n(ushort##n a)                          \
    {                                                                                              \
        return (float##n)(COMPONENTS(n, CALL_V, intel_convert_as_bfloat16_float));                 \
    }
FOR_VECTOR_WIDTHS(VECTORS)

/* The SPIR-V translator takes the bits as signed. */
#define FROM_SIGNED(n, ...)                                                                        \
    BUILTIN float##n intel_convert_as_bfloat16##n##_float##n(short##n a)                           \
    {                                                                                              \
        return intel_convert_as_bfloat16##n##_float##n(as_ushort##n(a));                           \
    }
FOR_WIDTHS(FROM_SIGNED)
