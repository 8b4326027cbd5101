/* Vector loads and stores, shuffles, any and all. */
#include "check.h"

TEST(loads_and_stores_touch_only_their_elements)
{
    global T *end = scratch + SCRATCH_BYTES / sizeof(T);
    global T *mine = end - 3 * ITEMS * (GROUP + 1);
    vstore3((V(3))(ME, 1, 2), ME, mine);
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(mine[3 * ME] == ME && mine[3 * ME + 1] == 1 && mine[3 * ME + 2] == 2);
    uint other = ITEMS - 1 - ME;
    CHECK(all(vload3(other, mine) == (V(3))(other, 1, 2)));

    local T shared[MOST_ITEMS * 8 + 1];
    T own[18] = {0};
    vstore8((V(8))(1, 2, 3, 4, 5, 6, 7, ME), ME, shared + 1);
    vstore8(vload8(ME, shared + 1), 1, own + 1);
    CHECK(all(vload16(0, own + 2) == (V(16))(0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, ME, 0)));
}

TEST(shuffles_use_the_low_bits_of_their_masks)
{
    typedef __typeof__(abs(((V(4))0 < (V(4))0))) Mask;
    Mask mask = (Mask)(ME, ME + 3, 7 * ME, 200 - ME);
    V(8) from = (V(8))(0, 1, 2, 3, 4, 5, 6, 7);
    CHECK(all(shuffle(from, mask) == JOIN(convert_, V(4))(mask & (Mask)7)));
    CHECK(all(shuffle2(from.lo.lo, from.lo.hi, mask) == JOIN(convert_, V(4))(mask & (Mask)3)));
    CHECK(all(shuffle2(from, from + (T)8, mask) == JOIN(convert_, V(4))(mask & (Mask)15)));
}

TEST(votes_and_products)
{
    short3 signs = (short3)(ME << 15, ME << 14, ME << 13);
    CHECK(any(signs) == (ME % 8 != 0) && all(signs) == (ME % 8 == 7));
    CHECK(any((int)ME - 3) == (ME < 3));
    float x = ME;
    CHECK(dot((float4)(x, 2, 3, 4), (float4)(5, 6, x, 8)) == 8 * x + 44);
    CHECK(all(cross((float4)(x, 2, 3, 9), (float4)(4, 5, 6, 9)) ==
              (float4)(-3, 12 - 6 * x, 5 * x - 8, 0)));
    CHECK(fabs(fast_length(fast_normalize((float2)(x, x))) - (x > 0)) < 1e-3f);
}
