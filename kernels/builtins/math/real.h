/* The format of T, float or double, and the small operations that the math functions are made of.
 * Nothing here leaves SIMD registers, and all of it is inlined when the library is built. */
#pragma once

#include "kernels/builtins/overloads.h"

#define IS_FLOAT (BITS(T) == 32)
#if IS_FLOAT
#define BY_TYPE(for_float, for_double) for_float
#else
#define BY_TYPE(for_float, for_double) for_double
#endif

typedef UNSIGNED(T) word;

#define FRACTION_BITS BY_TYPE(23, 52)
#define BIAS BY_TYPE(127, 1023)
#define EPSILON BY_TYPE(FLT_EPSILON, DBL_EPSILON)
#define SMALLEST_NORMAL BY_TYPE(FLT_MIN, DBL_MIN)
#define SIGN_MASK ((word)1 << (BITS(T) - 1))
#define FRACTION_MASK (((word)1 << FRACTION_BITS) - 1)
#define HALF ((T)0.5)
#define INFINITE ((T)INFINITY)
#define NOT_A_NUMBER ((T)NAN)

/* Adding this rounds a number to an integer, which the sum then holds in its lowest bits. */
#define ROUNDER ((T)1.5 / EPSILON)

#define RARELY(condition) __builtin_expect(condition, 0)

/* The specification relaxes the bounds of float alone. */
#define RELAXED (IS_FLOAT && __weft_relaxed_math())

/* Defines call_NAME, which reaches libm's NAME by a scalar call for each work-item that asks. The
 * wrapper keeps LLVM from recognizing the function and calling it for every lane. */
#define LIBM(name, parameters, arguments)                                                          \
    T BY_TYPE(name##f, name##_in_libm) parameters __asm__(#name BY_TYPE("f", ""));                 \
    static __attribute__((noinline, cold, const, unused)) T call_##name parameters                 \
    {                                                                                              \
        return BY_TYPE(name##f, name##_in_libm) arguments;                                         \
    }

/* a * b + c, rounded once or twice, whichever is faster. */
HELPER T multiply_add(T a, T b, T c)
{
#pragma clang fp contract(on)
    return a * b + c;
}

/* Horner's rule, from the highest coefficient down. */
#define POLYNOMIAL(name, highest, steps)                                                           \
    HELPER T name(T x)                                                                             \
    {                                                                                              \
        T sum = highest;                                                                           \
        steps return sum;                                                                          \
    }
#define THEN(coefficient) sum = multiply_add(sum, x, coefficient);

#include "kernels/builtins/math/coefficients.h"

HELPER word bits_of(T x)
{
    return AS(word, x);
}

HELPER T from_bits(word bits)
{
    return AS(T, bits);
}

/* The exponent must be in the normal range. */
HELPER T power_of_two(int exponent)
{
    return from_bits((word)(uint)(exponent + BIAS) << FRACTION_BITS);
}

HELPER T absolute(T x)
{
    return __builtin_elementwise_abs(x);
}

HELPER T square_root(T x)
{
    return __builtin_elementwise_sqrt(x);
}

HELPER T with_sign_of(T magnitude, T sign)
{
    return __builtin_elementwise_copysign(magnitude, sign);
}

HELPER bool has_sign(T x)
{
    return AS(SIGNED(T), x) < 0;
}

HELPER bool is_finite(T x)
{
    return absolute(x) < INFINITE;
}

/* `rounded` is an integer plus ROUNDER. */
HELPER T negate_if_odd(T x, T rounded)
{
    return from_bits(bits_of(x) ^ (bits_of(rounded) << (BITS(T) - 1)));
}

/* at_most, at_least and within keep a NaN in x, and each limit is one instruction. */
HELPER T at_most(T x, T limit)
{
    return limit < x ? limit : x;
}

HELPER T at_least(T x, T limit)
{
    return limit > x ? limit : x;
}

HELPER T within(T x, T low, T high)
{
    return at_most(at_least(x, low), high);
}

/* Dekker's product. `a` may be any finite number, since its high part is cut and not rounded. */
HELPER double product_error(double a, double b, double product)
{
    const ulong low_bits = (1 << 27) - 1;
    double a_high = AS(double, AS(ulong, a) & ~low_bits), a_low = a - a_high;
    double b_high = AS(double, (AS(ulong, b) + (1 << 26)) & ~low_bits), b_low = b - b_high;
    return a_high * b_high - product + a_low * b_high + a_high * b_low + a_low * b_low;
}

/* a * b + c for finite numbers whose sum cancels, so that the product must not be rounded. */
HELPER T fused(T a, T b, T c)
{
    if (__weft_has_fma())
        return __builtin_elementwise_fma(a, b, c);
#if IS_FLOAT
    return (float)((double)a * b + c);
#else
    double product = a * b, sum = product + c, part = sum - product;
    double lost = (product - (sum - part)) + (c - part) + product_error(a, b, product);
    return lost == 0 ? sum : sum + lost;
#endif
}
