/* The integer functions that count and move bits, with those of cl_khr_extended_bit_ops. */
#include "kernels/builtins/ranges.h"

#define S SIGNED(T)
#define U UNSIGNED(T)

UNARY(T, clz, __builtin_clzg((U)x, BITS(T)))
UNARY(T, ctz, __builtin_ctzg((U)x, BITS(T)))
UNARY(T, popcount, __builtin_elementwise_popcount(x))
BINARY(T, rotate, __builtin_elementwise_fshl(x, x, y))
UNARY(T, bit_reverse, __builtin_elementwise_bitreverse(x))

HELPER U low_bits(uint count)
{
    U mask = HIGHEST(U) >> (BITS(T) - count);
    return count == 0 ? 0 : mask;
}

BUILTIN U bitfield_extract_unsigned(T x, uint offset, uint count)
{
    return (U)x >> offset & low_bits(count);
}
VECTORIZE_VSS(U, bitfield_extract_unsigned, T, uint, uint)

BUILTIN S bitfield_extract_signed(T x, uint offset, uint count)
{
    S at_top = (U)x << (BITS(T) - offset - count);
    S field = at_top >> (BITS(T) - count);
    return count == 0 ? 0 : field;
}
VECTORIZE_VSS(S, bitfield_extract_signed, T, uint, uint)

#define BITFIELD_INSERT(n, ...)                                                                    \
    BUILTIN JOIN(T, n) bitfield_insert(JOIN(T, n) base, JOIN(T, n) field, uint offset, uint count) \
    {                                                                                              \
        T mask = low_bits(count) << offset;                                                        \
        return (base & (T)~mask) | (field << (T)offset & mask);                                    \
    }
FOR_WIDTHS(BITFIELD_INSERT)
