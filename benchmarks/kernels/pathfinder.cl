// Cheapest paths down a grid: overlapping groups advance 16 rows, with two barriers a row.
//: global 256*1024
//: local 256
//: out int 224*1024
//: in int 224*1024 0 100
//: in int 16*224*1024 0 10
//: scratch 1024
//: value int 224*1024
//: value int 16
__kernel void run(__global int *result, __global const int *start, __global const int *wall,
                  __local int *cost, int cols, int steps)
{
    int tx = get_local_id(0);
    int size = get_local_size(0);
    int col = get_group_id(0) * (size - 2 * steps) - steps + tx;
    bool inside = col >= 0 && col < cols;

    cost[tx] = inside ? start[col] : INT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);

    bool active = false;
    int cheapest = 0;
    for (int step = 0; step < steps; step++) {
        active = inside && tx > step && tx < size - 1 - step;
        if (active)
            cheapest = min(min(cost[tx - 1], cost[tx]), cost[tx + 1]) + wall[step * cols + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (active)
            cost[tx] = cheapest;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (active)
        result[col] = cheapest;
}
