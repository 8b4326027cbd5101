/* Macros that make a builtin's overloads from one definition over scalars. */
#pragma once

#include "kernels/builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))
/* Inlined when the library is built, so that constant arguments fold there. */
#define HELPER static inline __attribute__((overloadable, always_inline, unused))

/* Joins names after expanding them: JOIN(T, 4) is float4. */
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#define JOIN3(a, b, c) JOIN(JOIN(a, b), c)

/* Each FOR_ macro calls M(item, ...) for its items. The scalar's width is empty. */
#define FOR_VECTOR_WIDTHS(M, ...)                                                                  \
    M(2, __VA_ARGS__) M(3, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)
#define FOR_WIDTHS(M, ...) M(, __VA_ARGS__) FOR_VECTOR_WIDTHS(M, __VA_ARGS__)
#define FOR_WRITABLE_SPACES(M, ...)                                                                \
    M(global, __VA_ARGS__) M(local, __VA_ARGS__) M(private, __VA_ARGS__) M(generic, __VA_ARGS__)
#define FOR_READABLE_SPACES(M, ...) FOR_WRITABLE_SPACES(M, __VA_ARGS__) M(constant, __VA_ARGS__)

/* M(0, ...), M(1, ...) and so on up to the width, with commas between. */
#define COMPONENTS(width, M, ...) COMPONENTS_##width(M, __VA_ARGS__)
#define COMPONENTS_2(M, ...) M(0, __VA_ARGS__), M(1, __VA_ARGS__)
#define COMPONENTS_3(M, ...) COMPONENTS_2(M, __VA_ARGS__), M(2, __VA_ARGS__)
#define COMPONENTS_4(M, ...) COMPONENTS_3(M, __VA_ARGS__), M(3, __VA_ARGS__)
#define COMPONENTS_8(M, ...)                                                                       \
    COMPONENTS_4(M, __VA_ARGS__), M(4, __VA_ARGS__), M(5, __VA_ARGS__), M(6, __VA_ARGS__),         \
        M(7, __VA_ARGS__)
#define COMPONENTS_16(M, ...)                                                                      \
    COMPONENTS_8(M, __VA_ARGS__), M(8, __VA_ARGS__), M(9, __VA_ARGS__), M(10, __VA_ARGS__),        \
        M(11, __VA_ARGS__), M(12, __VA_ARGS__), M(13, __VA_ARGS__), M(14, __VA_ARGS__),            \
        M(15, __VA_ARGS__)

/* The vector overloads of a scalar function. A letter for each parameter says whether it becomes a
 * vector (V), stays a scalar (S) or points to a vector that is written (P):
 *
 *     VECTORIZE_VS(float, ldexp, float, int) makes float4 ldexp(float4, int) and its kin. */
#define VECTORIZE_V(R, name, A) FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_V, PARAMETERS_V, A)
#define VECTORIZE_VV(R, name, A, B)                                                                \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_VV, PARAMETERS_VV, A, B)
#define VECTORIZE_VS(R, name, A, B)                                                                \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_VS, PARAMETERS_VS, A, B)
#define VECTORIZE_SV(R, name, A, B)                                                                \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_SV, PARAMETERS_SV, A, B)
#define VECTORIZE_VVV(R, name, A, B, C)                                                            \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_VVV, PARAMETERS_VVV, A, B, C)
#define VECTORIZE_VVS(R, name, A, B, C)                                                            \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_VVS, PARAMETERS_VVS, A, B, C)
#define VECTORIZE_VSS(R, name, A, B, C)                                                            \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_VSS, PARAMETERS_VSS, A, B, C)
#define VECTORIZE_SSV(R, name, A, B, C)                                                            \
    FOR_VECTOR_WIDTHS(OVERLOAD, R, name, CALL_SSV, PARAMETERS_SSV, A, B, C)

#define OVERLOAD(n, R, name, CALL, PARAMETERS, ...)                                                \
    BUILTIN R##n name(PARAMETERS(n, __VA_ARGS__))                                                  \
    {                                                                                              \
        return (R##n)(COMPONENTS(n, CALL, name));                                                  \
    }
#define PARAMETERS_V(n, A) A##n a
#define PARAMETERS_VV(n, A, B) A##n a, B##n b
#define PARAMETERS_VS(n, A, B) A##n a, B b
#define PARAMETERS_SV(n, A, B) A a, B##n b
#define PARAMETERS_VVV(n, A, B, C) A##n a, B##n b, C##n c
#define PARAMETERS_VVS(n, A, B, C) A##n a, B##n b, C c
#define PARAMETERS_VSS(n, A, B, C) A##n a, B b, C c
#define PARAMETERS_SSV(n, A, B, C) A a, B b, C##n c
#define CALL_V(i, name) name(a[i])
#define CALL_VV(i, name) name(a[i], b[i])
#define CALL_VS(i, name) name(a[i], b)
#define CALL_SV(i, name) name(a, b[i])
#define CALL_VVV(i, name) name(a[i], b[i], c[i])
#define CALL_VVS(i, name) name(a[i], b[i], c)
#define CALL_VSS(i, name) name(a[i], b, c)
#define CALL_SSV(i, name) name(a, b, c[i])

/* The head of a builtin of x, y and z of type T. It brings the vector overloads along. */
#define UNARY_FUNCTION(R, name)                                                                    \
    BUILTIN R name(T x);                                                                           \
    VECTORIZE_V(R, name, T) BUILTIN R name(T x)
#define BINARY_FUNCTION(R, name)                                                                   \
    BUILTIN R name(T x, T y);                                                                      \
    VECTORIZE_VV(R, name, T, T) BUILTIN R name(T x, T y)
#define TERNARY_FUNCTION(R, name)                                                                  \
    BUILTIN R name(T x, T y, T z);                                                                 \
    VECTORIZE_VVV(R, name, T, T, T) BUILTIN R name(T x, T y, T z)

/* A whole one that is one expression. */
#define UNARY(R, name, expression) UNARY_FUNCTION(R, name) RETURN(expression)
#define BINARY(R, name, expression) BINARY_FUNCTION(R, name) RETURN(expression)
#define TERNARY(R, name, expression) TERNARY_FUNCTION(R, name) RETURN(expression)
#define RETURN(expression)                                                                         \
    {                                                                                              \
        return expression;                                                                         \
    }

/* From the scalar overload that writes through a private pointer, the macros below make the vector
 * overloads, and those of every width for the other address spaces. */
#define VECTORIZE_VP(R, name, A, P) POINTER_OVERLOADS(R, name, CALL_VP, P, (a), PARAMETERS_V, A)
#define VECTORIZE_VVP(R, name, A, B, P)                                                            \
    POINTER_OVERLOADS(R, name, CALL_VVP, P, (a, b), PARAMETERS_VV, A, B)

#define POINTER_OVERLOADS(...)                                                                     \
    FOR_VECTOR_WIDTHS(PRIVATE_OVERLOAD, __VA_ARGS__)                                               \
    FOR_WIDTHS(SPACE_OVERLOAD, global, __VA_ARGS__)                                                \
    FOR_WIDTHS(SPACE_OVERLOAD, local, __VA_ARGS__)                                                 \
    FOR_WIDTHS(SPACE_OVERLOAD, generic, __VA_ARGS__)
#define PRIVATE_OVERLOAD(n, R, name, CALL, P, arguments, PARAMETERS, ...)                          \
    BUILTIN R##n name(PARAMETERS(n, __VA_ARGS__), private P##n *out)                               \
    {                                                                                              \
        P parts[n];                                                                                \
        R##n result = (R##n)(COMPONENTS(n, CALL, name));                                           \
        *out = (P##n)(COMPONENTS(n, ELEMENT, parts));                                              \
        return result;                                                                             \
    }
#define SPACE_OVERLOAD(n, space, R, name, CALL, P, arguments, PARAMETERS, ...)                     \
    BUILTIN R##n name(PARAMETERS(n, __VA_ARGS__), space P##n *out)                                 \
    {                                                                                              \
        P##n second;                                                                               \
        R##n result = name(UNWRAP arguments, &second);                                             \
        *out = second;                                                                             \
        return result;                                                                             \
    }
#define CALL_VP(i, name) name(a[i], &parts[i])
#define CALL_VVP(i, name) name(a[i], b[i], &parts[i])
#define ELEMENT(i, array) array[i]
#define UNWRAP(...) __VA_ARGS__

/* Facts about a scalar type: BITS(float) is 32, SIGNED(float) is int and UNSIGNED(float) is uint.
 */
#define BITS(type) JOIN(BITS_, type)
#define SIGNED(type) JOIN(SIGNED_, BITS(type))
#define UNSIGNED(type) JOIN(u, SIGNED(type))
#define IS_REAL(type) (JOIN(KIND_, type) == 'f')
#define IS_SIGNED(type) (JOIN(KIND_, type) == 'i')
#define AS(type, value) __builtin_astype(value, type)

#define BITS_char 8
#define BITS_uchar 8
#define BITS_short 16
#define BITS_ushort 16
#define BITS_int 32
#define BITS_uint 32
#define BITS_long 64
#define BITS_ulong 64
#define BITS_half 16
#define BITS_float 32
#define BITS_double 64
#define KIND_char 'i'
#define KIND_uchar 'u'
#define KIND_short 'i'
#define KIND_ushort 'u'
#define KIND_int 'i'
#define KIND_uint 'u'
#define KIND_long 'i'
#define KIND_ulong 'u'
#define KIND_half 'f'
#define KIND_float 'f'
#define KIND_double 'f'
#define SIGNED_8 char
#define SIGNED_16 short
#define SIGNED_32 int
#define SIGNED_64 long
