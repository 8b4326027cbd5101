/* Halves as a storage format. */
#include "check.h"

TEST(stores_round_as_their_names_say)
{
    global half *mine = (global half *)scratch + 32 * (GROUP * ITEMS + ME);
    /* Halves are 2 apart here. */
    T even = 2048 + 4 * ME;
    V(3) x = (V(3))(even + 1, even + (T)1.001f, -even - 3);
    vstorea_half3(x, 0, mine);
    vstorea_half3_rtz(x, 1, mine);
    vstore_half3_rtp(x, 3, mine);
    vstore_half3_rtn(x, 4, mine);
    vstore_half_rtz((T)1e9f, 15, mine);
    float e = even;
    CHECK(all(vload_half4(0, mine) == (float4)(e, e + 2, -e - 4, 0)));
    CHECK(all(vloada_half3(1, mine) == (float3)(e, e, -e - 2)));
    CHECK(all(vload_half3(3, mine) == (float3)(e + 2, e + 2, -e - 2)));
    CHECK(all(vloada_half4(3, mine) == (float4)(e, e, -e - 4, 65504)));
    CHECK(vload_half(7, mine) == 0 && vload_half(8, mine) == 0);
}
