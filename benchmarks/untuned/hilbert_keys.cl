// The place of each point along a Hilbert curve, for sorting.
//: global 262144
//: out uint 262144
//: in float 262144*2 0 1
//: value int 15
kernel void run(global uint *keys, global const float2 *points, int bits)
{
    uint side = 1u << bits, key = 0;
    uint2 p = min(convert_uint2(points[get_global_id(0)] * side), side - 1);
    for (uint half_side = side / 2; half_side; half_side /= 2) {
        bool right = p.x & half_side, up = p.y & half_side;
        key += half_side * half_side * (3 * right ^ up);
        if (!up)
            p = right ? side - 1 - p.yx : p.yx;
    }
    keys[get_global_id(0)] = key;
}
