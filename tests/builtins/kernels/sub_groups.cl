/* Sub-group arithmetic and shuffles, with all work-items taking part and with some. */
#include "check.h"

#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()
#define IN_LANE(lane) VALUE(ME - LANE + (lane))

TEST(arithmetic_equals_plain_loops)
{
    T x = VALUE(ME), total = 0, most = IN_LANE(0), odd_before = 0, odd_least = x, cluster = 1;
    for (uint lane = 0; lane < LANES; lane++) {
        T value = IN_LANE(lane);
        total += value;
        most = lane <= LANE ? max(most, value) : most;
        odd_before += lane % 2 && lane < LANE ? value : (T)0;
        odd_least = lane % 2 ? min(odd_least, value) : odd_least;
        cluster *= lane / 4 == LANE / 4 ? value : (T)1;
    }
    CHECK(sub_group_reduce_add(x) == total);
    CHECK(sub_group_scan_inclusive_max(x) == most);
    CHECK(sub_group_clustered_reduce_mul(x, 4) == cluster);
    if (LANE % 2) {
        CHECK(sub_group_non_uniform_scan_exclusive_add(x) == odd_before);
        CHECK(sub_group_non_uniform_reduce_min(x) == odd_least);
        CHECK(sub_group_broadcast_first(x) == IN_LANE(1));
        CHECK(sub_group_non_uniform_all_equal((T)(LANE % 2)));
    }
}

TEST(shuffles_fetch_from_their_lanes)
{
    T x = VALUE(ME);
    CHECK(sub_group_broadcast((V(2))(0, x), LANES - 1).y == IN_LANE(LANES - 1));
    CHECK(sub_group_shuffle(x, LANE * 5 % LANES) == IN_LANE(LANE * 5 % LANES));
    T up = sub_group_shuffle_up(x, 2), down = sub_group_shuffle_down(x, 1);
    T paired = sub_group_shuffle_xor(x, 1);
    CHECK(LANE < 2 || up == IN_LANE(LANE - 2));
    CHECK(LANE + 1 == LANES || down == IN_LANE(LANE + 1));
    CHECK((LANE ^ 1) >= LANES || paired == IN_LANE(LANE ^ 1));
    if (LANES == get_max_sub_group_size())
        CHECK(sub_group_rotate(x, -1) == IN_LANE((LANE + LANES - 1) % LANES));
    if (LANES % 4 == 0)
        CHECK(sub_group_clustered_rotate(x, 3, 4) == IN_LANE(LANE / 4 * 4 + (LANE + 3) % 4));
}
