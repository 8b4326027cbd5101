/* What the kernels with a feature may call, besides basics.cl. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOADED __attribute__((overloadable))

/* to_T makes a T of a word, and bits makes a word of a T. The reals are small whole numbers, whose
 * sums are exact in any order. Adding 0 hides the sign of a zero, which fmin may choose. */
#define CONVERSIONS(T, value, result)                                                              \
    T to_##T(uint word)                                                                            \
    {                                                                                              \
        return value;                                                                              \
    }                                                                                              \
    OVERLOADED uint bits(T x)                                                                      \
    {                                                                                              \
        return result;                                                                             \
    }
CONVERSIONS(uchar, word, x)
CONVERSIONS(short, word, x)
CONVERSIONS(int, word, x)
CONVERSIONS(uint, word, x)
CONVERSIONS(ulong, 0x100000003UL * word, x ^ x >> 29)
CONVERSIONS(half, (int)(word % 15) - 7, as_ushort(x + 0))
CONVERSIONS(float, (int)(word % 31) - 15, as_uint(x + 0))
CONVERSIONS(double, (int)word / 64, bits(as_ulong(x + 0)))

OVERLOADED uint bits(float4 x)
{
    return sum(as_uint4(x + 0));
}

/* What an atomic operation did to its cell. Over all operations on a cell, these add up to a
 * function of its first and last values, in whatever order they ran. */
uint change_of(uint before, uint after)
{
    return after * (after ^ 0x9E3779B9u) - before * (before ^ 0x9E3779B9u);
}

uint step_of(uint before, uint step)
{
    return change_of(before, before + step);
}

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_sub(a, b) ((a) - (b))
#define COMBINE_mul(a, b) ((ulong)(a) * (b))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))
#define COMBINE_min(a, b) ((a) < (b) ? (a) : (b))
#define COMBINE_max(a, b) ((a) < (b) ? (b) : (a))
