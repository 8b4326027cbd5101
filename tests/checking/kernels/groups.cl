/* Barriers and local memory, used rightly and wrongly. reports.h says how these run. */
#define ID ((int)get_global_id(0))
#define LOCAL_ID ((int)get_local_id(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

kernel void right_reduction(ARGUMENTS)
{
    scratch[LOCAL_ID] = in[ID];
    for (int step = 32; step; step /= 2) {
        BARRIER;
        if (LOCAL_ID < step)
            scratch[LOCAL_ID] += scratch[LOCAL_ID + step];
    }
    if (get_group_id(0) == 1)
        BARRIER;
    out[ID] = work_group_reduce_add(LOCAL_ID ? 0 : scratch[0]);
}

kernel void right_sharing(ARGUMENTS)
{
    local int flag, count;
    local uchar bytes[64];
    flag = n;
    count = 0;
    bytes[LOCAL_ID] = ID;
    out[ID] = flag + bytes[LOCAL_ID];
    BARRIER;
    atomic_inc(&count);
    scratch[LOCAL_ID] = ID;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] += scratch[LOCAL_ID ^ 1];
    BARRIER;
    out[ID] += count;
}

kernel void right_lock(ARGUMENTS)
{
    local int lock, total;
    lock = total = 0;
    out[ID] = total;
    BARRIER;
    while (atomic_cmpxchg(&lock, 0, 1))
        ;
    total += ID;
    atomic_xchg(&lock, 0);
    BARRIER;
    out[ID] = total;
}

kernel void early_return(ARGUMENTS)
{
    if (ID >= 120)
        return;
    BARRIER; //! divergent barrier: 56 of the group's 64 work-items reach it, but work-item (120) has returned
    out[ID] = 1;
    BARRIER;
}

kernel void two_barriers(ARGUMENTS)
{
    if (ID != 67)
        BARRIER; //! divergent barrier: 63 of the group's 64 work-items reach it, but work-item (67) waits at another barrier, on line 64
    else
        BARRIER;
    out[ID] = 1;
}

kernel void uneven_loop(ARGUMENTS)
{
    for (int i = LOCAL_ID; i < n + 2; i += 64)
        BARRIER; //! divergent barrier: 2 of the group's 64 work-items reach it, but work-item (*) has returned
}

kernel void read_after_write(ARGUMENTS)
{
    if (ID == 64)
        scratch[9] = n;
    if (ID == 127)
        out[ID] = scratch[9]; //! data race: work-item (127) reads 4 bytes at offset 36 of argument 2 'scratch' (size 256), and work-item (64) wrote there with no barrier between
}

kernel void write_after_read(ARGUMENTS)
{
    local float4 tile[65];
    tile[LOCAL_ID] = tile[64] = n;
    BARRIER;
    float4 sum = tile[LOCAL_ID + 1] + tile[LOCAL_ID];
    tile[LOCAL_ID] = sum; //! data race: work-item (*) writes 16 bytes at offset * of local variable 'tile' (size 1040), and * read there *
}

kernel void neighbours_write(ARGUMENTS)
{
    scratch[LOCAL_ID / 2] = ID; //! data race: work-item (*) writes 4 bytes at offset 0 of argument 2 *, and work-item (*) wrote there *
}

kernel void atomic_before_its_start(ARGUMENTS)
{
    local int count;
    if (LOCAL_ID == 0)
        count = 0;
    atomic_inc(&count); //! data race: work-item (*) atomically accesses 4 bytes at offset 0 of local variable 'count' (size 4), and * wrote there *
}

kernel void right_last_to_arrive(ARGUMENTS)
{
    local int count;
    count = 0;
    BARRIER;
    scratch[LOCAL_ID] = ID;
    mem_fence(CLK_LOCAL_MEM_FENCE);
    if (atomic_inc(&count) == 63)
        out[ID] = scratch[0];
}

kernel void structures_race(ARGUMENTS)
{
    local struct pair {
        short a, b;
    } pairs[64];
    pairs[LOCAL_ID] = ((global struct pair *)in)[ID];
    if (ID == 127)
        out[ID] = pairs[1].b; //! data race: work-item (127) reads 2 bytes at offset 6 of local variable 'pairs' *
}

kernel void warp_in_lockstep(ARGUMENTS)
{
    scratch[LOCAL_ID] = ID;
    BARRIER;
    if (LOCAL_ID == 33)
        scratch[0] = n;
    if (LOCAL_ID == 63)
        out[ID] = scratch[0]; //! data race: * wrote there with no barrier between; the kernel relies on lockstep within 32 work-items
}

// A wrong result of the exchange would be out of bounds.
kernel void lockstep_holds(ARGUMENTS)
{
    scratch[LOCAL_ID] = LOCAL_ID;
    int other = scratch[LOCAL_ID ^ 31]; //! data race: * relies on lockstep within 32 work-items
    out[ID + n * (other != (LOCAL_ID ^ 31))] = 0;
}

kernel void own_elements_of_two_sizes(ARGUMENTS)
{
    scratch[LOCAL_ID] = ID;
    ((local short *)scratch)[LOCAL_ID] = -1; //! data race: * writes 2 bytes * wrote there *
}

kernel void rounds_overlap(ARGUMENTS)
{
    local int cells[128];
    for (int i = LOCAL_ID; i < n; i += 32)
        cells[i] = ID; //! data race: * writes 4 bytes * wrote there *
}

kernel void swapped_arrays(ARGUMENTS)
{
    local int other[63];
    local int *from = scratch, *to = other;
    for (int i = 0; i < n; i++) {
        from[LOCAL_ID] = i; //! out of bounds: work-item (*) writes 4 bytes at offset 252 of local variable 'other' (size 252)
        BARRIER;
        local int *swap = from;
        from = to;
        to = swap;
    }
}

kernel void readers_in_two_warps(ARGUMENTS)
{
    scratch[LOCAL_ID] = ID;
    BARRIER;
    if (LOCAL_ID == 1)
        out[ID] = scratch[0];
    if (LOCAL_ID == 40)
        out[ID] += scratch[0];
    if (LOCAL_ID == 41)
        scratch[0] = n; //! data race: * read there with no barrier between
}
