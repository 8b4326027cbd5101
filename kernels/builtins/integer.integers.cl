/* The integer functions. */
#include "kernels/builtins/ranges.h"

#define U UNSIGNED(T)

BUILTIN T min(T a, T b)
{
    return __builtin_elementwise_min(a, b);
}
VECTORIZE_VV(T, min, T, T)
VECTORIZE_VS(T, min, T, T)

BUILTIN T max(T a, T b)
{
    return __builtin_elementwise_max(a, b);
}
VECTORIZE_VV(T, max, T, T)
VECTORIZE_VS(T, max, T, T)

BUILTIN T clamp(T x, T low, T high)
{
    return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);
}
VECTORIZE_VVV(T, clamp, T, T, T)
VECTORIZE_VSS(T, clamp, T, T, T)

BUILTIN U abs(T x)
{
#if IS_SIGNED(T)
    return __builtin_elementwise_abs(x);
#else
    return x;
#endif
}
VECTORIZE_V(U, abs, T)

BUILTIN U abs_diff(T a, T b)
{
    return (U)__builtin_elementwise_max(a, b) - (U)__builtin_elementwise_min(a, b);
}
VECTORIZE_VV(U, abs_diff, T, T)

BUILTIN T add_sat(T a, T b)
{
    return __builtin_elementwise_add_sat(a, b);
}
VECTORIZE_VV(T, add_sat, T, T)

BUILTIN T sub_sat(T a, T b)
{
    return __builtin_elementwise_sub_sat(a, b);
}
VECTORIZE_VV(T, sub_sat, T, T)

BUILTIN T hadd(T a, T b)
{
    return (a & b) + ((a ^ b) >> 1);
}
VECTORIZE_VV(T, hadd, T, T)

BUILTIN T rhadd(T a, T b)
{
    return (a | b) - ((a ^ b) >> 1);
}
VECTORIZE_VV(T, rhadd, T, T)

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

BUILTIN T mad_hi(T a, T b, T c)
{
    return (U)mul_hi(a, b) + (U)c;
}
VECTORIZE_VVV(T, mad_hi, T, T, T)

#if BITS(T) == 32

BUILTIN T mul24(T a, T b)
{
    return (U)a * (U)b;
}
VECTORIZE_VV(T, mul24, T, T)

BUILTIN T mad24(T a, T b, T c)
{
    return (U)a * (U)b + (U)c;
}
VECTORIZE_VVV(T, mad24, T, T, T)

#endif
