/* Sub-groups of 64, whose ballots take two words. */
#include "check.h"

#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()

TEST(ballots_reach_the_second_word)
{
    ulong lanes = ULONG_MAX >> (64 - LANES);
    uint4 thirds = sub_group_ballot(LANE % 3 == 0);
    CHECK(get_max_sub_group_size() == 64);
    CHECK(as_ulong(thirds.xy) == (0x9249249249249249 & lanes) && !thirds.z);
    CHECK(sub_group_inverse_ballot(thirds) == (LANE % 3 == 0));
    CHECK(sub_group_ballot_bit_extract(thirds, LANES - 1 - LANE) == ((LANES - 1 - LANE) % 3 == 0));
    CHECK(sub_group_ballot_bit_count((uint4)UINT_MAX) == 64);
    CHECK(sub_group_ballot_exclusive_scan(thirds) == (LANE + 2) / 3);
    CHECK(sub_group_ballot_find_msb(thirds) == (LANES - 1) / 3 * 3);
    CHECK(sub_group_ballot_find_lsb(get_sub_group_ge_mask()) == LANE);
    CHECK(as_ulong(get_sub_group_eq_mask().xy) == 1UL << LANE);
    CHECK(sub_group_any(LANE == LANES - 1) && !sub_group_all(LANE != LANES - 1));
    CHECK(sub_group_clustered_reduce_min(LANE, 32) == LANE / 32 * 32);
    if (LANE >= 35) {
        CHECK(sub_group_elect() == (LANE == 35));
        CHECK(sub_group_broadcast_first(LANE) == 35);
    }
}
