/* Sub-group votes and ballots, the barrier, and Intel's shuffles and blocks. */
#include "check.h"

#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()

TEST(ballots_have_a_bit_for_each_lane)
{
    uint lanes = UINT_MAX >> (32 - LANES), full_size = get_max_sub_group_size();
    uint4 thirds = sub_group_ballot(LANE % 3 == 0);
    CHECK(all(thirds == (uint4)(0x49249249 & lanes, 0, 0, 0)));
    CHECK(sub_group_inverse_ballot(thirds) == (LANE % 3 == 0));
    CHECK(sub_group_ballot_bit_extract(thirds, LANE / 2) == (LANE / 2 % 3 == 0));
    CHECK(sub_group_ballot_bit_count((uint4)UINT_MAX) == full_size);
    CHECK(sub_group_ballot_find_msb((uint4)UINT_MAX) == full_size - 1);
    CHECK(sub_group_ballot_inclusive_scan(thirds) == LANE / 3 + 1);
    CHECK(sub_group_ballot_exclusive_scan(thirds) == (LANE + 2) / 3);
    CHECK(sub_group_ballot_find_msb(thirds) == (LANES - 1) / 3 * 3);
    CHECK(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == LANE);
    CHECK(get_sub_group_le_mask().x + get_sub_group_gt_mask().x == UINT_MAX >> (32 - full_size));
    CHECK(sub_group_any(LANE == LANES - 1));
    CHECK(!sub_group_all(LANE));
    CHECK(sub_group_non_uniform_scan_inclusive_logical_xor(6) == (LANE + 1) % 2);
    CHECK(get_sub_group_eq_mask().x == 1U << LANE && get_sub_group_lt_mask().x == (1U << LANE) - 1);
    if (LANE >= 2) {
        CHECK(sub_group_elect() == (LANE == 2));
        CHECK(sub_group_non_uniform_all(LANE > 1) && !sub_group_non_uniform_any(LANE < 2));
        CHECK(sub_group_non_uniform_reduce_logical_and(LANE));
        CHECK(sub_group_non_uniform_scan_exclusive_logical_or(LANE) == (LANE > 2));
        CHECK(sub_group_non_uniform_reduce_or(1U << LANE) == (lanes & ~3));
        CHECK(sub_group_non_uniform_scan_inclusive_and(~(1U << LANE)) == (-2U << LANE | 3));
        CHECK(sub_group_non_uniform_broadcast((uint2)(LANE, 7), 2).x == 2);
    }
}

TEST(blocks_are_rows_of_lanes)
{
    uint size = get_max_sub_group_size();
    global uint *block = scratch + 64 * (GROUP * get_num_sub_groups() + get_sub_group_id());
    if (LANES < size)
        return;
    intel_sub_group_block_write2(block, (uint2)(LANE, size + LANE));
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(block[2 * LANE + 1] == 2 * LANE + 1);
    uint2 rows = intel_sub_group_block_read2(block);
    CHECK(intel_sub_group_shuffle_down(rows.x, rows.y, LANE + 1) == 2 * LANE + 1);
    CHECK(intel_sub_group_shuffle_up(rows.x, rows.y, 1) == size + LANE - 1);
    CHECK(all(intel_sub_group_shuffle(rows, size - 1 - LANE) == (uint2)(size, 2 * size) - 1 - LANE));
    CHECK(size == 1 || intel_sub_group_shuffle_xor((long)LANE << 40, 1) == (long)(LANE ^ 1) << 40);
}
