// Layer normalization with one token a work-item: three passes over its own row.
// bytes: 8*768*4096
//: global 4096
//: tolerance 1e-4
//: out float 768*4096
//: in float 768*4096 -2 3
//: in float 768 0.5 1.5
//: in float 768 -1 1
//: value int 768
//: value float 1e-5
__kernel void run(__global float *out, __global const float *inp, __global const float *gamma,
                  __global const float *beta, int C, float eps)
{
    size_t token = get_global_id(0);
    __global const float *x = inp + token * C;
    __global float *y = out + token * C;

    float mean = 0.0f;
    for (int i = 0; i < C; i++)
        mean += x[i];
    mean /= C;

    float variance = 0.0f;
    for (int i = 0; i < C; i++)
        variance += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrt(variance / C + eps);

    for (int i = 0; i < C; i++)
        y[i] = (x[i] - mean) * scale * gamma[i] + beta[i];
}
