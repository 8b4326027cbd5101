// Stable merge sort of key-value tiles in local memory; each element finds its rank by bisection.
//: global 262144
//: local 256
//: out uint 262144 0 1000000
//: out uint 262144
//: scratch 2048
__kernel void run(__global uint *keys, __global uint *order, __local uint2 *tile)
{
    const int lid = get_local_id(0), n = get_local_size(0);
    const size_t gid = get_global_id(0);
    tile[lid] = (uint2)(keys[gid], (uint)gid);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int width = 1; width < n; width *= 2) {
        const uint2 item = tile[lid];
        const int own = lid & -width, other = own ^ width;
        int lo = 0, hi = width;
        while (lo < hi) {
            int mid = (lo + hi) / 2;
            uint k = tile[other + mid].x;
            if (k < item.x || (k == item.x && other < own)) lo = mid + 1;
            else hi = mid;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[min(own, other) + lid - own + lo] = item;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    keys[gid] = tile[lid].x;
    order[gid] = tile[lid].y;
}
