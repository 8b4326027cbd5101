/* Votes, ballots and the barrier of a sub-group. A ballot fits in its first two words. */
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

HELPER ulong own_lane(void)
{
    return 1UL << sub_group_lane();
}

HELPER ulong lower_lanes(void)
{
    return own_lane() - 1;
}

/* The lanes of a full sub-group, also in a last one that is smaller. */
HELPER ulong all_lanes(void)
{
    return ULONG_MAX >> (64 - max_sub_group_size());
}

/* Most sub-groups need only the first word of a set of lanes, and half the registers for it. */
HELPER bool needs_two_words(void)
{
    return __weft_sub_group_size() > 32;
}

HELPER uint4 as_ballot(ulong lanes)
{
    return (uint4)((uint)lanes, needs_two_words() ? (uint)(lanes >> 32) : 0, 0, 0);
}

BUILTIN uint4 sub_group_ballot(int predicate)
{
    return as_ballot(__weft_sub_group_ballot(predicate));
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane)
{
    return (needs_two_words() && lane >= 32 ? ballot.y : ballot.x) >> lane & 1;
}

#define BALLOT_QUERY(R, name, operation, lanes)                                                    \
    BUILTIN R sub_group_##name(uint4 ballot)                                                       \
    {                                                                                              \
        return needs_two_words() ? operation(as_ulong(ballot.xy) & (lanes))                        \
                                 : operation(ballot.x & (uint)(lanes));                            \
    }
#define WIDTH(bits) (8 * (int)sizeof(bits))
#define HIGHEST_BIT(bits) (WIDTH(bits) - 1 - __builtin_clzg(bits, WIDTH(bits)))
#define LOWEST_BIT(bits) __builtin_ctzg(bits, WIDTH(bits))

BALLOT_QUERY(int, inverse_ballot, (bool), own_lane())
BALLOT_QUERY(uint, ballot_bit_count, __builtin_popcountg, all_lanes())
BALLOT_QUERY(uint, ballot_inclusive_scan, __builtin_popcountg, lower_lanes() | own_lane())
BALLOT_QUERY(uint, ballot_exclusive_scan, __builtin_popcountg, lower_lanes())
BALLOT_QUERY(uint, ballot_find_lsb, LOWEST_BIT, all_lanes())
BALLOT_QUERY(uint, ballot_find_msb, HIGHEST_BIT, all_lanes())

BUILTIN int sub_group_elect(void)
{
    return sub_group_ballot_find_lsb(sub_group_ballot(1)) == sub_group_lane();
}

#define MASK(relation, lanes)                                                                      \
    BUILTIN uint4 get_sub_group_##relation##_mask(void)                                            \
    {                                                                                              \
        return as_ballot(lanes);                                                                   \
    }
MASK(eq, own_lane())
MASK(lt, lower_lanes())
MASK(le, lower_lanes() | own_lane())
MASK(ge, all_lanes() & ~lower_lanes())
MASK(gt, all_lanes() & ~lower_lanes() & ~own_lane())
