// Each group sorts its keys by their low four bits, one stable split by a local scan a bit.
//: global 262144
//: local 128
//: out uint 262144
//: in uint 262144 0 4294967295
#define WG 128

uint scan_inclusive(__local uint *sums, uint value)
{
    uint lid = get_local_id(0);
    sums[lid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint offset = 1; offset < WG; offset *= 2) {
        uint before = (lid >= offset) ? sums[lid - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[lid] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sums[lid];
}

__kernel void run(__global uint *sorted, __global const uint *keys)
{
    __local uint sums[WG], moved[WG];
    uint lid = get_local_id(0);
    uint key = keys[get_global_id(0)];

    for (uint bit = 0; bit < 4; bit++) {
        uint set = (key >> bit) & 1;
        uint ones = scan_inclusive(sums, set);
        uint zeros = WG - sums[WG - 1];
        moved[set ? zeros + ones - 1 : lid - ones] = key;
        barrier(CLK_LOCAL_MEM_FENCE);
        key = moved[lid];
    }
    sorted[get_global_id(0)] = key;
}
