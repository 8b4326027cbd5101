/* cl_khr_integer_dot_product. */
#include "kernels/builtins/overloads.h"

#define UNPACK(type, word) (type##4)((type)word, (type)(word >> 8), (type)(word >> 16), word >> 24)

#define DOT_PRODUCT(R, A, B, signs)                                                                \
    BUILTIN R dot(A##4 a, B##4 b)                                                                  \
    {                                                                                              \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                      \
    }                                                                                              \
    BUILTIN R dot_acc_sat(A##4 a, B##4 b, R sum)                                                   \
    {                                                                                              \
        return __builtin_elementwise_add_sat(dot(a, b), sum);                                      \
    }                                                                                              \
    BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b)                                          \
    {                                                                                              \
        return dot(UNPACK(A, a), UNPACK(B, b));                                                    \
    }                                                                                              \
    BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum)                           \
    {                                                                                              \
        return dot_acc_sat(UNPACK(A, a), UNPACK(B, b), sum);                                       \
    }

DOT_PRODUCT(uint, uchar, uchar, uu)
DOT_PRODUCT(int, char, char, ss)
DOT_PRODUCT(int, uchar, char, us)
DOT_PRODUCT(int, char, uchar, su)
