/* SPIR-V instructions that the translator leaves as calls, for want of an OpenCL C function. It
 * mangles every integer operand as signed. */
#include "kernels/builtins/overloads.h"

/* The low part, then the carry, the borrow or the high part. */
#define TWO_PART_ARITHMETIC(width, T)                                                              \
    typedef struct {                                                                               \
        u##T##width low, high;                                                                     \
    } T##width##_parts;                                                                            \
    BUILTIN T##width##_parts __spirv_IAddCarry(T##width a, T##width b)                             \
    {                                                                                              \
        u##T##width x = as_u##T##width(a), sum = x + as_u##T##width(b);                            \
        return (T##width##_parts){sum, sum < x ? (u##T##width)1 : (u##T##width)0};                 \
    }                                                                                              \
    BUILTIN T##width##_parts __spirv_ISubBorrow(T##width a, T##width b)                            \
    {                                                                                              \
        u##T##width x = as_u##T##width(a), y = as_u##T##width(b);                                  \
        return (T##width##_parts){x - y, x < y ? (u##T##width)1 : (u##T##width)0};                 \
    }                                                                                              \
    BUILTIN T##width##_parts __spirv_UMulExtended(T##width a, T##width b)                          \
    {                                                                                              \
        u##T##width x = as_u##T##width(a), y = as_u##T##width(b);                                  \
        return (T##width##_parts){x * y, mul_hi(x, y)};                                            \
    }                                                                                              \
    BUILTIN T##width##_parts __spirv_SMulExtended(T##width a, T##width b)                          \
    {                                                                                              \
        return (T##width##_parts){__spirv_UMulExtended(a, b).low, as_u##T##width(mul_hi(a, b))};   \
    }

FOR_WIDTHS(TWO_PART_ARITHMETIC, char)
FOR_WIDTHS(TWO_PART_ARITHMETIC, short)
FOR_WIDTHS(TWO_PART_ARITHMETIC, int)
FOR_WIDTHS(TWO_PART_ARITHMETIC, long)

/* The last operand of a packed form names the one packing that there is. */
#define DOT_PRODUCTS(signs, R, A, B)                                                               \
    BUILTIN R __spirv_##signs##DotKHR_R##R(char4 a, char4 b)                                       \
    {                                                                                              \
        return dot(as_##A##4(a), as_##B##4(b));                                                    \
    }                                                                                              \
    BUILTIN R __spirv_##signs##DotKHR_R##R(int a, int b, int packing)                              \
    {                                                                                              \
        return dot(as_##A##4(a), as_##B##4(b));                                                    \
    }                                                                                              \
    BUILTIN R __spirv_##signs##DotAccSatKHR_R##R(char4 a, char4 b, int sum)                        \
    {                                                                                              \
        return dot_acc_sat(as_##A##4(a), as_##B##4(b), (R)sum);                                    \
    }                                                                                              \
    BUILTIN R __spirv_##signs##DotAccSatKHR_R##R(int a, int b, int sum, int packing)               \
    {                                                                                              \
        return dot_acc_sat(as_##A##4(a), as_##B##4(b), (R)sum);                                    \
    }

DOT_PRODUCTS(S, int, char, char)
DOT_PRODUCTS(SU, int, char, uchar)
DOT_PRODUCTS(U, uint, uchar, uchar)
