/* Barriers, and the values that cross them. */

/* Whole groups take the return. */
TRAP(barrier_that_only_looks_divergent)
{
    local uint words[64];
    int i = get_global_id(0), me = get_local_id(0), size = get_local_size(0);
    if (i >= n / 512 * size)
        return;
    words[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = words[size - 1 - me] + i;
}

/* The specification forbids this, but GPUs allow it and programs do it. */
TRAP(return_before_a_barrier)
{
    local uint words[64];
    int i = get_global_id(0), me = get_local_id(0);
    words[me] = in[i];
    for (int round = 0; round < n / 300; round++) {
        if (in[i] % 5 == (uint)round || me == 0 || me == 39)
            return;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] += words[me ^ 1] + round;
    }
}

TRAP(loads_are_not_repeated_after_a_barrier)
{
    local uint words[64];
    int i = get_global_id(0), me = get_local_id(0);
    words[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint near = words[me ^ 1], shared = words[3], distant = out[i ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    words[me] = out[i] = me;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i] = near + 3 * shared + 5 * distant + 7 * words[me ^ 1] + out[i];
}

TRAP(loop_goes_on_after_its_last_barrier)
{
    local uint words[64];
    int i = get_global_id(0), me = get_local_id(0);
    uint x = in[i];
    for (uint round = 0; round < 2 + in[i] % 4; round++) {
        if (round < (uint)n / 512) {
            words[me] = x;
            barrier(CLK_LOCAL_MEM_FENCE);
            x -= words[me / 2];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        x = x * 7 + round;
    }
    out[i] = x;
}

TRAP(barriers_under_nested_conditions)
{
    int i = get_global_id(0), group = get_group_id(0);
    for (int outer = 0; outer < n / 300; outer++) {
        for (int inner = 0; inner <= group; inner++) {
            out[i] = out[i] * 3 + inner;
            if (in[outer + inner] % 2)
                barrier(CLK_GLOBAL_MEM_FENCE);
        }
        if (outer == group)
            barrier(CLK_GLOBAL_MEM_FENCE);
        out[i] ^= outer;
    }
}

TRAP(groups_of_any_size)
{
    local uint words[128];
    size_t i = get_global_id(0), me = get_local_id(0);
    uint own = words[me] = in[i] * 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += words[get_local_size(0) - 1 - me] - own + get_group_id(0);
}

/* Each phase suits another shape of tile, and all share the values that cross barriers. */
TRAP(phases_of_different_shapes)
{
    local uint words[8][8];
    int x = get_local_id(0), y = get_local_id(1), i = get_global_id(1) * 16 + get_global_id(0);
    uint kept = in[i] * 3;
    for (int k = 0; k < n / 100; k++)
        kept = kept * kept + in[k * 8 + x];
    words[y][x] = kept;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x == 0 && y == 0)
        for (int k = 0; k < n / 128; k++)
            words[k][k] += kept;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = words[x][y] + 5 * kept;
}

/* Each work-item reaches the barrier with a count of its own. */
TRAP(search_between_barriers)
{
    int i = get_global_id(0), count = 0, rounds = 0;
    while (rounds < n / 300) {
        if (in[i + ++count] % 3)
            continue;
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[i] = out[i] * 100 + count;
        rounds++;
    }
}

/* The same, where the way round the barrier is to leave an inner loop. */
TRAP(search_around_a_loop_of_barriers)
{
    int i = get_global_id(0), rounds = 0;
    for (int count = 1; rounds < n / 300; count++)
        while (rounds < n / 300 && in[i + count + 40 * rounds] % 3 == 0) {
            barrier(CLK_GLOBAL_MEM_FENCE);
            out[i] = out[i] * 100 + count;
            rounds++;
        }
}

/* An optimizer would like to test once, and give each arm a barrier of its own. */
TRAP(same_test_on_both_sides_of_a_barrier)
{
    local uint words[8];
    int i = get_global_id(0), me = get_local_id(0);
    if (me < 8)
        words[me] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 8)
        out[i] = words[7 - me];
}

/* Two variables that lie side by side are not the fields of one record. Both indices are `me`. */
TRAP(neighbouring_local_variables)
{
    local uint left[2], right[2];
    int i = get_global_id(0), me = get_local_id(0);
    if (me == 5)
        left[0] = left[1] = right[0] = right[1] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 2) {
        uint k = me + (in[i] < 2), first = left[k];
        right[me + (in[i + 1] < 2)] = me;
        out[i] = first + right[k];
    }
}

struct pair {
    uint first, second;
};

static uint twice_around(IN_LOCAL_MEMORY struct pair *restrict pairs, int me)
{
    struct pair before = pairs[me ^ 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    struct pair again = pairs[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        pairs[0] = before;
    barrier(CLK_LOCAL_MEM_FENCE);
    struct pair after = pairs[0];
    return again.first + 3 * after.first + after.second;
}

/* `restrict` says nothing of what other work-items do before a barrier. */
TRAP(restrict_across_a_barrier)
{
    local struct pair pairs[64];
    int i = get_global_id(0), me = get_local_id(0);
    pairs[me] = (struct pair){in[i], i};
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = twice_around(pairs, me);
}
