// 0/1 knapsack, one instance per work-group, with two table rows in local memory.
//: global 256*128
//: local 128
//: out int 256*1024
//: in int 256*96 1 120
//: in int 256*96 1 1000
//: scratch 4096
//: scratch 4096
//: value int 96
//: value int 1024
__kernel void run(__global int *best, __global const int *weights, __global const int *values,
                  __local int *prev, __local int *cur, int items, int capacity)
{
    const int tid = get_local_id(0), threads = get_local_size(0), problem = get_group_id(0);
    for (int c = tid; c < capacity; c += threads) prev[c] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < items; i++) {
        int w = weights[problem * items + i], v = values[problem * items + i];
        for (int c = tid; c < capacity; c += threads)
            cur[c] = c < w ? prev[c] : max(prev[c], prev[c - w] + v);
        barrier(CLK_LOCAL_MEM_FENCE);
        __local int *t = prev; prev = cur; cur = t;
    }
    for (int c = tid; c < capacity; c += threads) best[problem * capacity + c] = prev[c];
}
