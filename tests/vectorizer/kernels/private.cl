/* Private memory, which a tile's work-items have side by side. */

TRAP(pointers_chosen_by_each_item)
{
    local uint evens[64], odds[64];
    int i = get_global_id(0), me = get_local_id(0);
    uint x = in[i], low[3] = {1, 2, 3}, high[3] = {x, x + 1, x + 2};
    evens[me] = odds[me] = 4;
    uint *own = x & 16 ? low : high;
    IN_LOCAL_MEMORY uint *shared = x & 32 ? evens : odds;
    global uint *result = x & 64 ? out : out + 512;
    barrier(CLK_LOCAL_MEM_FENCE);
    own[x % 3] *= 11;
    shared[me] = i;
    result[i] = low[i % 3] + 3 * high[i % 3] + 5 * evens[me] + odds[me];
}

TRAP(union_of_several_sizes)
{
    int i = get_global_id(0);
    union {
        ulong longs[3];
        uint words[6];
        ushort halves[12];
        uchar bytes[24];
    } all;
    for (int k = 0; k < 6; k++)
        all.words[k] = in[i + k];
    all.bytes[in[i] % 24] = i;
    all.halves[n / 200] ^= i;
    out[i] = (uint)(all.longs[i % 3] >> 13) + all.bytes[i % 24] + all.words[n / 500];
}

/* A tile that meets the clamp starts again, and must not find its earlier counts. */
TRAP(private_counts_before_a_clamp)
{
    int i = get_global_id(0);
    uint counts[8] = {0};
    counts[in[i] % 8]++;
    counts[n / 200] += 2;
    out[i] = in[clamp(i - 2, 0, n / 10)] + counts[i % 8];
}

/* A group's arrays take 16 MiB, which is more than a stack holds. */
TRAP(large_arrays_across_a_barrier)
{
    int i = get_global_id(0);
    uint table[4096];
    for (int k = i % 64; k < 4096; k += 64)
        table[k] = in[i] + k;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = table[in[i] % 64 * 64 + i % 64];
}

TRAP(pointers_that_walk_private_arrays)
{
    int i = get_global_id(0);
    uint words[20], *end = words + in[i] % 20, sum = 0;
    ushort halves[20];
    for (int k = 0; k < 20; k++)
        words[k] = halves[k] = in[i + k];
    __builtin_memset(halves, 7, (size_t)(in[i + 1] % 20) * sizeof *halves);
    for (uint *at = words; at < end; at++)
        at[1] += *at;
    for (ushort *at = halves + 20; at != halves + i % 5;)
        sum = sum * 3 + *--at;
    out[i] = sum + *(i % 3 ? end : words + 2);
}

TRAP(volatile_variables)
{
    local volatile uint words[64];
    int i = get_global_id(0), me = get_local_id(0);
    volatile uint sum = 0, kept[5];
    for (int j = 0; j < 5; j++)
        kept[j] = sum += in[i + j];
    words[me] = kept[in[i] % 5];
    words[me] += sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = words[me ^ 5] + words[me];
}

/* The store cannot be repeated, though nothing shows that it goes to private memory. */
TRAP(private_count_through_a_stored_pointer)
{
    int i = get_global_id(0);
    uint low[4] = {1, 2, 3, 4}, high[4] = {5, 6, 7, 8}, *places[4] = {low, high, high, low};
    places[in[i] % 4] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    *places[n / 1000] = high[n / 2000] + 1;
    out[i] = in[clamp(i - 2, 0, n / 10)] + high[n / 3000];
}
