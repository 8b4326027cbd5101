/* Moving values between the work-items of a sub-group: broadcasts, shuffles and rotations. */
#include "kernels/builtins/group.h"

DECLARE_SUB_GROUP_PRIMITIVES(T);

/* `lane` is where the calling work-item's result comes from. */
#define SHUFFLE(name, Operand, lane)                                                               \
    BUILTIN T name(T x, Operand operand)                                                           \
    {                                                                                              \
        return __weft_sub_group_shuffle(x, lane);                                                  \
    }

SHUFFLE(sub_group_broadcast, uint, operand)
SHUFFLE(sub_group_non_uniform_broadcast, uint, operand)
SHUFFLE(sub_group_shuffle, uint, operand)
SHUFFLE(sub_group_shuffle_xor, uint, sub_group_lane() ^ operand)
SHUFFLE(sub_group_shuffle_up, uint, sub_group_lane() - operand)
SHUFFLE(sub_group_shuffle_down, uint, sub_group_lane() + operand)
VECTORIZE_VS(T, sub_group_broadcast, T, uint)
VECTORIZE_VS(T, sub_group_non_uniform_broadcast, T, uint)

UNARY_FUNCTION(T, sub_group_broadcast_first)
{
    return __weft_sub_group_shuffle(x, __builtin_ctzg(__weft_sub_group_ballot(1), 0));
}

BUILTIN int sub_group_non_uniform_all_equal(T x)
{
    return __weft_sub_group_ballot(x != sub_group_broadcast_first(x)) == 0;
}

BUILTIN T sub_group_rotate(T x, int distance)
{
    int size = max_sub_group_size();
    int lane = (int)sub_group_lane() + distance % size + size;
    return __weft_sub_group_shuffle(x, (uint)lane % size);
}

BUILTIN T sub_group_clustered_rotate(T x, int distance, uint cluster)
{
    uint lane = sub_group_lane();
    return __weft_sub_group_shuffle(x, (lane & -cluster) | ((lane + distance) & (cluster - 1)));
}

SHUFFLE(intel_sub_group_shuffle, uint, operand)
SHUFFLE(intel_sub_group_shuffle_xor, uint, sub_group_lane() ^ operand)

/* Lanes from the size up stand for those of `next`. */
HELPER T shuffle_pair(T current, T next, uint lane)
{
    uint size = max_sub_group_size();
    uint wrapped = lane < size ? lane : lane - size;
    current = __weft_sub_group_shuffle(current, wrapped);
    next = __weft_sub_group_shuffle(next, wrapped);
    return lane < size ? current : next;
}

BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint distance)
{
    return shuffle_pair(current, next, sub_group_lane() + distance);
}

BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint distance)
{
    return shuffle_pair(previous, current, sub_group_lane() + max_sub_group_size() - distance);
}

#if !IS_REAL(T) && BITS(T) < 32
SHUFFLE(intel_sub_group_broadcast, uint, operand)
VECTORIZE_VS(T, intel_sub_group_broadcast, T, uint)
#endif

/* SPIR-V from DPC++ has these for vectors of every type. */
VECTORIZE_VS(T, intel_sub_group_shuffle, T, uint)
VECTORIZE_VS(T, intel_sub_group_shuffle_xor, T, uint)
VECTORIZE_VVS(T, intel_sub_group_shuffle_down, T, T, uint)
VECTORIZE_VVS(T, intel_sub_group_shuffle_up, T, T, uint)
