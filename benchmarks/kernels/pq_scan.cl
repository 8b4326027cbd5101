// Nearest product-quantized vector per query and shard, from a distance table in local memory.
//: global 8*128 16
//: local 128 1
//: out ulong 8*16
//: in uchar 16*65536 0 256
//: in uchar 16*128 0 256
//: in uchar 16*256*8 0 256
//: value uint 65536
__kernel void run(__global ulong *nearest, __global const uchar16 *codes, __global const uchar8 *queries,
                  __global const uchar8 *centroids, uint count)
{
    __local uint table[16 * 256];
    __local ulong best[128];
    const uint lid = get_local_id(0), query = get_global_id(1);
    for (uint e = lid; e < 16 * 256; e += 128) {
        uint8 d = convert_uint8(abs_diff(queries[query * 16 + e / 256], centroids[e]));
        d *= d;
        table[e] = d.s0 + d.s1 + d.s2 + d.s3 + d.s4 + d.s5 + d.s6 + d.s7;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong mine = ULONG_MAX;
    for (uint i = get_global_id(0); i < count; i += get_global_size(0)) {
        union { uchar16 all; uchar part[16]; } code;
        code.all = codes[i];
        uint sum = 0;
        for (int m = 0; m < 16; m++) sum += table[m * 256 + code.part[m]];
        mine = min(mine, upsample(sum, i));
    }
    best[lid] = mine;
    for (uint span = 64; span; span >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid < span) best[lid] = min(best[lid], best[lid + span]);
    }
    if (lid == 0) nearest[query * get_num_groups(0) + get_group_id(0)] = best[0];
}
