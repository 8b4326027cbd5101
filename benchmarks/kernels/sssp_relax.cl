// One edge-parallel shortest-path relaxation with atomic minimum and a change counter.
//: global 2097152
//: local 256
//: out uint 262144 50000 100000
//: out uint 1
//: in uint 262144 0 100000
//: in uint 2*2097152 0 262144
//: in uchar 2097152 1 256
//: value uint 2097152
__kernel void run(volatile __global uint *next, volatile __global uint *improved, __global const uint *dist,
                  __global const uint2 *edges, __global const uchar *weight, uint edge_count)
{
    __local uint group_improved;
    uint e = get_global_id(0);
    if (get_local_id(0) == 0) group_improved = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (e < edge_count) {
        uint2 uv = edges[e];
        uint candidate = dist[uv.x] + weight[e];
        if (candidate < dist[uv.y]) {
            atomic_min(&next[uv.y], candidate);
            atomic_inc(&group_improved);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && group_improved) atomic_add(improved, group_improved);
}
