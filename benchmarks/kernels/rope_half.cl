// Rotary position embedding of query heads, stored as half precision.
//: global 64 32 512
//: local 64 1 1
//: mismatches 0.05
//: out uint 64*32*512
//: in uchar 2*128*32*512 32 64
//: value float 10000
kernel void run(global half *dst, global const half *src, float base)
{
    const int pair = get_global_id(0), head = get_global_id(1), token = get_global_id(2);
    const int pairs = get_global_size(0), heads = get_global_size(1);
    const size_t at = ((size_t)token * heads + head) * pairs + pair;
    const float theta = (token & 31) * pow(base, -(float)pair / pairs);
    const float c = cos(theta), s = sin(theta);
    const float2 v = vload_half2(at, src);
    vstore_half2((float2)(v.x * c - v.y * s, v.x * s + v.y * c), at, dst);
}
