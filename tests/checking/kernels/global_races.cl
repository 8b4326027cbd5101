/* Global memory, shared rightly and wrongly. reports.h says how these run. */
#define ID ((int)get_global_id(0))
#define LOCAL_ID ((int)get_local_id(0))
#define BARRIER barrier(CLK_GLOBAL_MEM_FENCE)

global int total;

kernel void right_own_elements(ARGUMENTS)
{
    for (int i = 0; i < n; i++)
        out[ID] += in[i];
    ((global uchar *)out)[4 * ID + 1] = 1;
}

kernel void right_exchange(ARGUMENTS)
{
    for (int round = 1; round < 4; round++) {
        int other = out[ID ^ (15 * round)];
        BARRIER;
        out[ID] = other;
        BARRIER;
    }
}

kernel void right_flags_and_counts(ARGUMENTS)
{
    out[0] = n;
    atomic_inc(out + 1 + ID % 4);
    out[10 + ID % 7] = out[20];
}

kernel void right_last_group(ARGUMENTS)
{
    if (ID)
        out[ID] = ID;
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(out) == n - 1)
        out[1] = out[2] + out[100];
}

kernel void right_vectors(ARGUMENTS)
{
    if (ID < 32)
        ((global int4 *)out)[ID] += ((global int4 *)in)[31 - ID];
}

kernel void groups_write(ARGUMENTS)
{
    if (LOCAL_ID == 5)
        out[3] = ID; //! data race: work-item (*) writes 4 bytes at offset 12 of argument 0 'out' (size 512), and work-item (*) wrote there from another group
}

kernel void groups_share_local_ids(ARGUMENTS)
{
    out[LOCAL_ID] += 1; //! data race: * wrote there from another group
}

kernel void rows_overlap(ARGUMENTS)
{
    if (LOCAL_ID < 32 && ID < 64)
        out[LOCAL_ID % 16 + LOCAL_ID / 16 * (n / 16)] = ID; //! data race: * wrote there with no barrier between
}

kernel void lanes_write(ARGUMENTS)
{
    out[ID / 2] = ID; //! data race: work-item (*) writes 4 bytes at offset * of argument 0 *, and work-item (*) wrote there*
}

kernel void updates_that_store_one_value(ARGUMENTS)
{
    if (ID < 2)
        out[7] |= n; //! data race: work-item (*) writes 4 bytes at offset 28 of argument 0 *, and work-item (*) wrote there with no barrier between
}

kernel void a_barrier_orders_only_its_group(ARGUMENTS)
{
    out[ID] = n;
    BARRIER;
    if (ID == 64 && out[63] == 1000) //! data race: work-item (64) reads 4 bytes at offset 252 of argument 0 *, and work-item (63) wrote there from another group
        out[ID] = 0;
}

kernel void missing_barrier(ARGUMENTS)
{
    BARRIER;
    int first = LOCAL_ID == 0 ? out[ID + 1] : 0;
    if (LOCAL_ID < 2)
        out[ID] = first; //! data race: work-item (1) writes 4 bytes at offset 4 of argument 0 *, and work-item (0) read there with no barrier between
}

kernel void count_before_its_start(ARGUMENTS)
{
    if (ID == 0)
        out[0] = 0;
    atomic_inc(out); //! data race: work-item (*) atomically accesses 4 bytes at offset 0 of argument 0 *, and work-item (0) wrote there*
}

kernel void variable_races(ARGUMENTS)
{
    total = ID; //! data race: work-item (*) writes 4 bytes at offset 0 of global variable 'total' (size 4), and *
}
