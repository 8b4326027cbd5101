/* Asynchronous copies, whose lengths are no multiple of the group's size. */
#include "check.h"

enum { LENGTH = 53, STRIDE = 3 };

TEST(copies_arrive_and_skip_their_gaps)
{
    local V(3) near[LENGTH], again[LENGTH];
    global V(3) *far = (global V(3) *)scratch + GROUP * LENGTH * (STRIDE + 1);
    global V(3) *spread = far + LENGTH;
    for (uint i = ME; i < LENGTH; i += ITEMS)
        far[i] = (V(3))(i, GROUP, 1);
    barrier(CLK_GLOBAL_MEM_FENCE);

    prefetch(far, LENGTH);
    event_t event = async_work_group_copy(near, far, LENGTH, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(spread, near, LENGTH, STRIDE, 0);
    wait_group_events(1, &event);
    event = async_work_group_strided_copy(again, spread, 20, STRIDE, 0);
    event = async_work_group_strided_copy(again + 20, spread + 60, LENGTH - 20, STRIDE, event);
    wait_group_events(1, &event);

    for (uint i = 0; i < LENGTH; i++) {
        CHECK(all(again[i] == (V(3))(i, GROUP, 1)));
        CHECK(all(spread[i * STRIDE + 1] == (T)0));
    }
}
