/* The geometric functions. A length is taken directly unless its square leaves the type's range. */
#include "kernels/builtins/ranges.h"

#pragma OPENCL FP_CONTRACT ON

#define V(n) JOIN(T, n)
#define FOR_DIMENSIONS(M) M(2) M(3) M(4)

BUILTIN T dot(T a, T b)
{
    return a * b;
}

BUILTIN T length(T p)
{
    return __builtin_elementwise_abs(p);
}

BUILTIN T normalize(T p)
{
    T unit = __builtin_elementwise_copysign((T)1, p);
    return __builtin_elementwise_abs(p) > 0 ? unit : p;
}

#define DISTANCE(n, name, length)                                                                  \
    BUILTIN T name(V(n) a, V(n) b)                                                                 \
    {                                                                                              \
        return length(a - b);                                                                      \
    }
DISTANCE(, distance, length)

BUILTIN V(4) cross(V(4) a, V(4) b)
{
    return (V(4))(cross(a.xyz, b.xyz), 0);
}

#if BITS(T) == 16

#define WIDEN(n, x) __builtin_convertvector(x, float##n)
#define NARROW(n, x) __builtin_convertvector(x, half##n)

BUILTIN half3 cross(half3 a, half3 b)
{
    return NARROW(3, cross(WIDEN(3, a), WIDEN(3, b)));
}

#define GEOMETRY(n)                                                                                \
    BUILTIN half dot(half##n a, half##n b)                                                         \
    {                                                                                              \
        return dot(WIDEN(n, a), WIDEN(n, b));                                                      \
    }                                                                                              \
    BUILTIN half length(half##n p)                                                                 \
    {                                                                                              \
        return fast_length(WIDEN(n, p));                                                           \
    }                                                                                              \
    BUILTIN half distance(half##n a, half##n b)                                                    \
    {                                                                                              \
        return fast_distance(WIDEN(n, a), WIDEN(n, b));                                            \
    }                                                                                              \
    BUILTIN half##n normalize(half##n p)                                                           \
    {                                                                                              \
        return NARROW(n, normalize(WIDEN(n, p)));                                                  \
    }

#else

/* A sum of squares from SMALL_SQUARE up has lost nothing that matters to underflow. GROW and SHRINK
 * bring any other sum between that and the largest number. */
#if BITS(T) == 32
#define SMALL_SQUARE 0x1p-100f
#define GROW 0x1p100f
#define SHRINK 0x1p-66f
#else
#define SMALL_SQUARE 0x1p-968
#define GROW 0x1p600
#define SHRINK 0x1p-514
#endif

HELPER bool needs_scaling(T square)
{
    bool outside = (square < SMALL_SQUARE) | (square == INFINITY);
    return outside & !__weft_relaxed_math();
}

BUILTIN V(3) cross(V(3) a, V(3) b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

#define ADD_PRODUCT(i, ...) sum = i == 0 ? a[i] * b[i] : a[i] * b[i] + sum

#define GEOMETRY(n)                                                                                \
    BUILTIN T dot(V(n) a, V(n) b)                                                                  \
    {                                                                                              \
        T sum = 0;                                                                                 \
        COMPONENTS(n, ADD_PRODUCT);                                                                \
        return sum;                                                                                \
    }                                                                                              \
    BUILTIN T length(V(n) p)                                                                       \
    {                                                                                              \
        T square = dot(p, p), unit = 1;                                                            \
        if (__builtin_expect(needs_scaling(square), 0)) {                                          \
            unit = square < 1 ? 1 / GROW : 1 / SHRINK;                                             \
            p *= square < 1 ? GROW : SHRINK;                                                       \
            square = dot(p, p);                                                                    \
        }                                                                                          \
        return __builtin_elementwise_sqrt(square) * unit;                                          \
    }                                                                                              \
    DISTANCE(n, distance, length)                                                                  \
    BUILTIN V(n) normalize(V(n) p)                                                                 \
    {                                                                                              \
        T square = dot(p, p);                                                                      \
        if (__builtin_expect(needs_scaling(square), 0)) {                                          \
            p *= square < 1 ? GROW : SHRINK;                                                       \
            V(n) infinities = __builtin_elementwise_abs(p) == INFINITY ? (V(n))1 : (V(n))0;        \
            infinities = __builtin_elementwise_copysign(infinities, p);                            \
            p = dot(p, p) == INFINITY ? infinities : p;                                            \
            square = dot(p, p);                                                                    \
        }                                                                                          \
        return p * (1 / __builtin_elementwise_sqrt(square == 0 ? 1 : square));                     \
    }

#endif

FOR_DIMENSIONS(GEOMETRY)

#if BITS(T) == 32

#define FAST_GEOMETRY(n)                                                                           \
    BUILTIN float fast_length(float##n p)                                                          \
    {                                                                                              \
        return __builtin_elementwise_sqrt(dot(p, p));                                              \
    }                                                                                              \
    DISTANCE(n, fast_distance, fast_length)                                                        \
    BUILTIN float##n fast_normalize(float##n p)                                                    \
    {                                                                                              \
        float square = dot(p, p);                                                                  \
        return p * (1 / __builtin_elementwise_sqrt(square == 0 ? 1 : square));                     \
    }
FAST_GEOMETRY()
FOR_DIMENSIONS(FAST_GEOMETRY)

#endif
