/* What the conversions to integers and to reals share: the source types and the vector overloads.
 */
#pragma once

#include "kernels/builtins/ranges.h"

#define FOR_INTEGERS(M) M(char) M(uchar) M(short) M(ushort) M(int) M(uint) M(long) M(ulong)

#define CONVERT(n, suffix) JOIN3(convert_, T, n##suffix)

/* Defines convert_T<suffix>(S x) as `expression`, and its vector overloads. A vector is converted
 * in two parts, which keeps these thousands of functions quick to build. */
#define CONVERSION(S, suffix, expression)                                                          \
    BUILTIN T CONVERT(, suffix)(S x)                                                               \
    {                                                                                              \
        return expression;                                                                         \
    }                                                                                              \
    IN_PARTS(S, suffix, 2, , x, , y)                                                               \
    IN_PARTS(S, suffix, 3, 2, xy, , z)                                                             \
    IN_PARTS(S, suffix, 4, 2, lo, 2, hi)                                                           \
    IN_PARTS(S, suffix, 8, 4, lo, 4, hi)                                                           \
    IN_PARTS(S, suffix, 16, 8, lo, 8, hi)

#define IN_PARTS(S, suffix, n, first_width, first, second_width, second)                           \
    BUILTIN JOIN(T, n) CONVERT(n, suffix)(S##n v)                                                  \
    {                                                                                              \
        return (JOIN(T, n))(CONVERT(first_width, suffix)(v.first),                                 \
                            CONVERT(second_width, suffix)(v.second));                              \
    }

/* A conversion that is a cast of each component, after the function `prepare` if there is one. */
#define CAST(S, suffix, prepare)                                                                   \
    BUILTIN T CONVERT(, suffix)(S x)                                                               \
    {                                                                                              \
        return prepare(x);                                                                         \
    }                                                                                              \
    FOR_VECTOR_WIDTHS(VECTOR_CAST, S, suffix, prepare)

#define VECTOR_CAST(n, S, suffix, prepare)                                                         \
    BUILTIN JOIN(T, n) CONVERT(n, suffix)(S##n v)                                                  \
    {                                                                                              \
        return __builtin_convertvector(prepare(v), JOIN(T, n));                                    \
    }

#define CAST_IN_EVERY_MODE(S, saturation, prepare)                                                 \
    CAST(S, saturation, prepare)                                                                   \
    CAST(S, saturation##_rte, prepare)                                                             \
    CAST(S, saturation##_rtz, prepare)                                                             \
    CAST(S, saturation##_rtp, prepare)                                                             \
    CAST(S, saturation##_rtn, prepare)
