/* Intel's blocks of each unsigned type, whose functions have SUFFIX, and its small integers. The
 * groups are whole sub-groups. */
#include "check.h"

#define LANE get_sub_group_local_id()
#define LANES get_max_sub_group_size()
#define READ(width) JOIN(JOIN(intel_sub_group_block_read, SUFFIX), width)
#define WRITE(width) JOIN(JOIN(intel_sub_group_block_write, SUFFIX), width)

TEST(blocks_lie_in_global_and_local_memory)
{
    local T cells[4 * MOST_ITEMS];
    global T *far = scratch + 4 * (GROUP * ITEMS + ME - LANE);
    local T *near = cells + 4 * (ME - LANE);
    V(4) rows = (V(4))(0, 1, 2, 3) * (T)LANES + (T)LANE;
    WRITE(4)(far, rows);
    WRITE(4)(near, rows + (T)1);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    CHECK(far[4 * LANE + 3] == (T)(4 * LANE + 3) && near[3 * LANE] == (T)(3 * LANE + 1));
    CHECK(all(READ(2)(far + LANES) == rows.yz));
    CHECK(READ()(near) == (T)(LANE + 1));
}

TEST(small_integers_have_their_own_names)
{
    CHECK(intel_sub_group_reduce_min((char)(3 - LANE)) == (char)(4 - LANES));
    CHECK(intel_sub_group_scan_inclusive_add((ushort)1000) == (ushort)(1000 * (LANE + 1)));
    CHECK(intel_sub_group_broadcast((short3)(1, 2, -LANE), 2).z == -2);
    CHECK(intel_sub_group_shuffle_xor((uchar16)LANE, 1).sf == (LANE ^ 1));
}

TEST(bfloat16_rounds_to_even_and_keeps_nans)
{
    uint upper = 0x3f80 + ME;
    uint4 near = (upper << 16) + (uint4)(0x7fff, 0x8000, 0x8001, 0);
    uint4 rounded = convert_uint4(intel_convert_bfloat164_as_ushort4(as_float4(near)));
    CHECK(all(rounded == upper + (uint4)(0, ME % 2, 1, 0)));
    CHECK(as_uint(intel_convert_as_bfloat16_float(upper)) == upper << 16);
    CHECK(intel_convert_bfloat16_as_ushort(-FLT_MAX) == 0xff80);
    float2 nans = as_float2((uint2)(0x7f800001 + ME, UINT_MAX - ME));
    CHECK(all(isnan(intel_convert_as_bfloat162_float2(intel_convert_bfloat162_as_ushort2(nans)))));
}
