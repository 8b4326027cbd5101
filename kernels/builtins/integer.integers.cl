/* The integer functions. */
#include "kernels/builtins/ranges.h"

#define U UNSIGNED(T)

BINARY(T, min, __builtin_elementwise_min(x, y))
VECTORIZE_VS(T, min, T, T)
BINARY(T, max, __builtin_elementwise_max(x, y))
VECTORIZE_VS(T, max, T, T)
TERNARY(T, clamp, __builtin_elementwise_min(__builtin_elementwise_max(x, y), z))
VECTORIZE_VSS(T, clamp, T, T, T)

UNARY_FUNCTION(U, abs)
{
#if IS_SIGNED(T)
    return __builtin_elementwise_abs(x);
#else
    return x;
#endif
}

BINARY(U, abs_diff, (U)__builtin_elementwise_max(x, y) - (U)__builtin_elementwise_min(x, y))
BINARY(T, add_sat, __builtin_elementwise_add_sat(x, y))
BINARY(T, sub_sat, __builtin_elementwise_sub_sat(x, y))
BINARY(T, hadd, (x & y) + ((x ^ y) >> 1))
BINARY(T, rhadd, (x | y) - ((x ^ y) >> 1))

#if BITS(T) < 64

/* The type of twice the size. */
#define WIDE JOIN(WIDE_, T)
#define WIDE_char short
#define WIDE_uchar ushort
#define WIDE_short int
#define WIDE_ushort uint
#define WIDE_int long
#define WIDE_uint ulong

BUILTIN T mul_hi(T a, T b)
{
    return (WIDE)((WIDE)a * (WIDE)b) >> BITS(T);
}

#define MUL_HI(n, ...)                                                                             \
    BUILTIN JOIN(T, n) mul_hi(JOIN(T, n) a, JOIN(T, n) b)                                          \
    {                                                                                              \
        JOIN(WIDE, n)                                                                              \
        product =                                                                                  \
            __builtin_convertvector(a, JOIN(WIDE, n)) * __builtin_convertvector(b, JOIN(WIDE, n)); \
        return __builtin_convertvector(product >> BITS(T), JOIN(T, n));                            \
    }
FOR_VECTOR_WIDTHS(MUL_HI)

BUILTIN T mad_sat(T a, T b, T c)
{
    WIDE exact = (WIDE)a * (WIDE)b + (WIDE)c;
    exact = __builtin_elementwise_max(exact, (WIDE)LOWEST(T));
    return __builtin_elementwise_min(exact, (WIDE)HIGHEST(T));
}

BUILTIN WIDE upsample(T high, U low)
{
    return (UNSIGNED(WIDE))(U)high << BITS(T) | low;
}
VECTORIZE_VV(WIDE, upsample, T, U)

#else

/* The product is built from 32-bit halves, which SIMD units can multiply. */
BUILTIN T mul_hi(T a, T b)
{
    ulong a_low = (uint)a, a_high = (ulong)a >> 32;
    ulong b_low = (uint)b, b_high = (ulong)b >> 32;
    ulong first = a_high * b_low + (a_low * b_low >> 32);
    ulong second = a_low * b_high + (uint)first;
    ulong high = a_high * b_high + (first >> 32) + (second >> 32);
    return IS_SIGNED(T) ? high - (a >> 63 & b) - (b >> 63 & a) : high;
}
VECTORIZE_VV(T, mul_hi, T, T)

BUILTIN T mad_sat(T a, T b, T c)
{
    ulong low = (ulong)a * (ulong)b + (ulong)c;
    T high = mul_hi(a, b) + (low < (ulong)c);
#if IS_SIGNED(T)
    high += c >> 63;
    long limit = high >> 63 ^ LONG_MAX;
    return high == (long)low >> 63 ? low : limit;
#else
    return high == 0 ? low : ULONG_MAX;
#endif
}

#endif

VECTORIZE_VVV(T, mad_sat, T, T, T)

TERNARY(T, mad_hi, (U)mul_hi(x, y) + (U)z)

#if BITS(T) == 32

BINARY(T, mul24, (U)x *(U)y)
TERNARY(T, mad24, (U)x *(U)y + (U)z)

#endif
