/* Conversions to the integer type T. */
#include "kernels/builtins/conversion.h"

#define LIMIT(n, S)                                                                                \
    HELPER S##n limit(S##n x)                                                                      \
    {                                                                                              \
        if (LOWEST(S) < LOWEST(T))                                                                 \
            x = __builtin_elementwise_max(x, (S##n)(S)LOWEST(T));                                  \
        if (HIGHEST(S) > HIGHEST(T))                                                               \
            x = __builtin_elementwise_min(x, (S##n)(S)HIGHEST(T));                                 \
        return x;                                                                                  \
    }

#define FROM_INTEGER(S)                                                                            \
    FOR_WIDTHS(LIMIT, S)                                                                           \
    CAST_IN_EVERY_MODE(S, , )                                                                      \
    CAST_IN_EVERY_MODE(S, _sat, limit)
FOR_INTEGERS(FROM_INTEGER)

/* The compiler clamps a cast to the reals that T can hold, and sends a NaN to the lowest. Where S
 * cannot hold the highest value of T, it rounds that up to the first value out of range. */
#define SATURATE_REAL(S)                                                                           \
    HELPER T saturate(S x)                                                                         \
    {                                                                                              \
        T result = x;                                                                              \
        if (DIGITS(T) > DIGITS(S))                                                                 \
            result = x >= (S)HIGHEST(T) ? (T)HIGHEST(T) : result;                                  \
        return IS_SIGNED(T) && x != x ? (T)0 : result;                                             \
    }
SATURATE_REAL(float)
SATURATE_REAL(double)

#define ROUNDED(S, mode, round)                                                                    \
    CONVERSION(S, mode, round((WORKING(S))x))                                                      \
    CONVERSION(S, _sat##mode, saturate(round((WORKING(S))x)))

#define FROM_REAL(S)                                                                               \
    ROUNDED(S, , )                                                                                 \
    ROUNDED(S, _rtz, )                                                                             \
    ROUNDED(S, _rte, __builtin_elementwise_rint)                                                   \
    ROUNDED(S, _rtp, __builtin_elementwise_ceil)                                                   \
    ROUNDED(S, _rtn, __builtin_elementwise_floor)
FROM_REAL(half)
FROM_REAL(float)
FROM_REAL(double)
