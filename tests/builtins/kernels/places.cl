/* Where a work-item is in its range, where a pointer points, and the clock. */
#include "check.h"

TEST(ids_agree_in_any_dimension)
{
    uint dimension = ME % 5;
    size_t size = get_local_size(dimension);
    CHECK(get_global_id(dimension) == get_group_id(dimension) * size + get_local_id(dimension));
    CHECK(get_global_size(dimension) == get_num_groups(dimension) * size);
    CHECK(dimension < get_work_dim() || (size == 1 && get_global_id(dimension) == 0));
    CHECK(get_local_linear_id() == ME && get_global_linear_id() == GROUP * ITEMS + ME);
}

TEST(generic_pointers_know_their_spaces)
{
    local int shared;
    int own;
    uint kind = ME % 3;
    int *pointer = kind == 0 ? (int *)scratch : kind == 1 ? (int *)&shared : &own;
    CHECK(to_global(pointer) == (kind == 0 ? scratch : 0));
    CHECK(to_local(pointer) == (kind == 1 ? &shared : 0));
    CHECK((to_private(pointer) != 0) == (kind == 2));
    CHECK((get_fence(pointer) == CLK_LOCAL_MEM_FENCE) == (kind == 1));
}

TEST(the_clock_advances)
{
    ulong start = clock_read_device();
    for (int i = 0; i < 100; i++)
        atomic_xchg(scratch, i);
    uint2 end = clock_read_hilo_sub_group();
    CHECK(upsample(end.hi, end.lo) > start);
}
