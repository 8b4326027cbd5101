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

TEST(builtins_take_generic_pointers)
{
    local float shared[2 * MOST_ITEMS];
    float own[2];
    global float *far = (global float *)scratch + 2 * (GROUP * ITEMS + ME);
    float *pointer = ME % 3 == 0 ? (float *)far : ME % 3 == 1 ? (float *)&shared[2 * ME] : own;
    CHECK(fract(ME + 0.25f, pointer) == 0.25f && frexp(12.0f, (int *)pointer + 1) == 0.75f);
    CHECK(all(vload2(0, pointer) == (float2)(ME, as_float(4))));
    vstore_half((float)ME, 2, (half *)pointer);
    CHECK(vload_half(2, (half *)pointer) == ME);
    CHECK((ME % 3 == 0 ? far[0] : ME % 3 == 1 ? shared[2 * ME] : own[0]) == ME);
}

TEST(the_clock_advances)
{
    ulong start = clock_read_device();
    for (int i = 0; i < 100; i++)
        atomic_xchg(scratch, i);
    uint2 end = clock_read_hilo_sub_group();
    CHECK(upsample(end.hi, end.lo) > start);
}
