// A recursive filter down and then up each column of RGBA pixels.
//: global 1024
//: local 64
//: out float 1024*256*4
//: in uchar 1024*256*4 0 256
//: value int 1024
//: value int 256
//: tolerance 1e-4
kernel void run(global float4 *out, global const uchar4 *in, int width, int height)
{
    uint x = get_global_id(0);
    if (x >= width)
        return;
    in += x;
    out += x;
    float4 last = 0, earlier = 0;
    for (int y = 0; y < height; y++, in += width, out += width) {
        float4 now = 0.2f * convert_float4(*in) + 1.1f * last - 0.3f * earlier;
        *out = now;
        earlier = last;
        last = now;
    }
    for (int y = height; y--;) {
        out -= width;
        *out = last = 0.5f * (*out + last);
    }
}
