// Edge-preserving filter of an image: the mean of the least varying of four quadrants.
//: global 512 384
//: local 16 16
//: tolerance 1e-3
//: mismatches 0.002
//: out float 4*512*384
//: image 512 384
//: value int 2
__constant sampler_t smp = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void run(__global float4 *dst, __read_only image2d_t src, int radius)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const float n = (radius + 1) * (radius + 1);
    float least = MAXFLOAT;
    float4 colour = 0.0f;
    for (int q = 0; q < 4; q++) {
        int2 dir = (int2)(q & 1 ? 1 : -1, q & 2 ? 1 : -1);
        float4 sum = 0.0f, squares = 0.0f;
        for (int j = 0; j <= radius; j++)
            for (int i = 0; i <= radius; i++) {
                float4 c = read_imagef(src, smp, p + dir * (int2)(i, j));
                sum += c;
                squares += c * c;
            }
        sum /= n;
        float4 var = squares / n - sum * sum;
        float spread = var.x + var.y + var.z;
        if (spread < least) { least = spread; colour = sum; }
    }
    dst[p.y * get_image_width(src) + p.x] = colour;
}
