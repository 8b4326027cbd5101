// The 8x8 DCT of an image: one group a block, rows then columns through local memory.
// flops: 32*2048*1024
//: global 2048 1024
//: local 8 8
//: tolerance 1e-4
//: out float 2048*1024
//: in uchar 2048*1024 0 256
//: in float 64 -0.5 0.5
//: scratch 256
//: scratch 256
//: value uint 2048
__kernel void run(__global float *coefficients, __global const uchar *pixels, __constant float *basis,
                  __local float *block, __local float *rows, const uint width)
{
    const uint u = get_local_id(0), v = get_local_id(1);
    const uint at = get_global_id(1) * width + get_global_id(0);

    block[v * 8 + u] = (float)pixels[at] - 128.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    float acc = 0.0f;
    for (uint k = 0; k < 8; k++)
        acc += basis[u * 8 + k] * block[v * 8 + k];
    rows[v * 8 + u] = acc;
    barrier(CLK_LOCAL_MEM_FENCE);

    acc = 0.0f;
    for (uint k = 0; k < 8; k++)
        acc += basis[v * 8 + k] * rows[k * 8 + u];
    coefficients[at] = acc;
}
