/* Macros that define a function of half by its float counterpart. Float has over twice the bits, so
 * an exact result stays exact and any other is within little more than half an ULP. */
#pragma once

#include "kernels/builtins/overloads.h"

#define T half

#define WIDEN_UNARY(name) UNARY(half, name, (half)name((float)x))

/* The second parameter is a `Second`, and is passed on as a `Wide`. */
#define WIDEN_BINARY(name, Second, Wide)                                                           \
    BUILTIN half name(half x, Second y)                                                            \
    {                                                                                              \
        return (half)name((float)x, (Wide)y);                                                      \
    }                                                                                              \
    VECTORIZE_VV(half, name, half, Second)

#define WIDEN_WITH_OUTPUT(name, Output, Wide)                                                      \
    BUILTIN half name(half x, private Output *output)                                              \
    {                                                                                              \
        Wide wide;                                                                                 \
        float result = name((float)x, &wide);                                                      \
        *output = (Output)wide;                                                                    \
        return (half)result;                                                                       \
    }                                                                                              \
    VECTORIZE_VP(half, name, half, Output)
