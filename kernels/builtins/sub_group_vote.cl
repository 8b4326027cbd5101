/* Votes, ballots and the barrier of a sub-group. A ballot fits in its first word. */
#include "kernels/builtins/group.h"

/* A ballot is a meeting of the work-items. */
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __weft_sub_group_ballot(1);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    atomic_work_item_fence(flags, memory_order_release, scope);
    sub_group_barrier(flags);
    atomic_work_item_fence(flags, memory_order_acquire, scope);
}

#define VOTES(prefix)                                                                              \
    BUILTIN int prefix##_any(int predicate)                                                        \
    {                                                                                              \
        return __weft_sub_group_ballot(predicate) != 0;                                            \
    }                                                                                              \
    BUILTIN int prefix##_all(int predicate)                                                        \
    {                                                                                              \
        return __weft_sub_group_ballot(!predicate) == 0;                                           \
    }
VOTES(sub_group)
VOTES(sub_group_non_uniform)

HELPER uint own_lane(void)
{
    return 1U << sub_group_lane();
}

HELPER uint lower_lanes(void)
{
    return own_lane() - 1;
}

/* The lanes of a full sub-group, also in a last one that is smaller. */
HELPER uint all_lanes(void)
{
    return UINT_MAX >> (32 - max_sub_group_size());
}

BUILTIN int sub_group_elect(void)
{
    return (__weft_sub_group_ballot(1) & lower_lanes()) == 0;
}

BUILTIN uint4 sub_group_ballot(int predicate)
{
    return (uint4)(__weft_sub_group_ballot(predicate), 0, 0, 0);
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return ballot.x >> lane & 1;
}

#define BALLOT_QUERY(R, name, operation, lanes)                                                    \
    BUILTIN R sub_group_##name(uint4 ballot)                                                       \
    {                                                                                              \
        return operation(ballot.x & (lanes));                                                      \
    }
#define HIGHEST_BIT(bits) (31 - __builtin_clzg(bits, 32))
#define LOWEST_BIT(bits) __builtin_ctzg(bits, 32)

BALLOT_QUERY(int, inverse_ballot, (bool), own_lane())
BALLOT_QUERY(uint, ballot_bit_count, __builtin_popcount, all_lanes())
BALLOT_QUERY(uint, ballot_inclusive_scan, __builtin_popcount, lower_lanes() | own_lane())
BALLOT_QUERY(uint, ballot_exclusive_scan, __builtin_popcount, lower_lanes())
BALLOT_QUERY(uint, ballot_find_lsb, LOWEST_BIT, all_lanes())
BALLOT_QUERY(uint, ballot_find_msb, HIGHEST_BIT, all_lanes())

#define MASK(relation, lanes)                                                                      \
    BUILTIN uint4 get_sub_group_##relation##_mask(void)                                            \
    {                                                                                              \
        return (uint4)(lanes, 0, 0, 0);                                                            \
    }
MASK(eq, own_lane())
MASK(lt, lower_lanes())
MASK(le, lower_lanes() | own_lane())
MASK(ge, all_lanes() & ~lower_lanes())
MASK(gt, all_lanes() & ~lower_lanes() & ~own_lane())
