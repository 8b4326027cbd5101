// Quasi-random points from direction numbers, in a loop that steps by the range.
//: global 4096 16
//: local 64 1
//: out float 32768*16
//: in uint 16*32 0 4000000000
//: value uint 32768
kernel void run(global float *points, constant uint *directions, uint count)
{
    uint dimension = get_global_id(1);
    for (uint at = get_global_id(0); at < count; at += get_global_size(0)) {
        uint result = 0, bits = at + 12345;
        for (int bit = 0; bit < 31; bit++, bits >>= 1)
            if (bits & 1)
                result ^= directions[dimension * 32 + bit];
        points[mul24(dimension, count) + at] = (float)(result >> 8) / 16777216;
    }
}
