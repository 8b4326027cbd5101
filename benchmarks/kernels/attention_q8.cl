// Causal attention with a running softmax over 8-bit keys and half-precision values.
//: global 256 16
//: local 32 1
//: options -cl-fast-relaxed-math
//: tolerance 2e-3
//: out float 64*256*16
//: in float 64*256*16 -1 1
//: in uchar 64*256*16 0 256
//: in float 256*16 0.005 0.02
//: in uchar 2*64*256*16 40 64
#define HEAD_DIM 64
#define CHUNKS (HEAD_DIM / 8)
inline float sum8(float8 v) { float4 h = v.lo + v.hi; return h.x + h.y + h.z + h.w; }

__kernel void run(__global float *out, __global const float *queries, __global const char *keys,
                  __global const float *key_scale, __global const half *values)
{
    const int token = get_global_id(0), first = get_global_id(1) * get_global_size(0);
    float8 q[CHUNKS], acc[CHUNKS];
    for (int c = 0; c < CHUNKS; c++) {
        q[c] = vload8((first + token) * CHUNKS + c, queries) * 0.125f;
        acc[c] = 0.0f;
    }
    float top = -1e4f, total = 0.0f;
    for (int t = first; t <= first + token; t++) {
        float8 partial = 0.0f;
#pragma unroll
        for (int c = 0; c < CHUNKS; c++)
            partial = mad(q[c], convert_float8(vload8(t * CHUNKS + c, keys)), partial);
        const float s = sum8(partial) * key_scale[t], new_top = max(top, s);
        const float shrink = exp(max(top - new_top, -60.0f)), p = exp(s - new_top);
#pragma unroll
        for (int c = 0; c < CHUNKS; c++)
            acc[c] = acc[c] * shrink + p * vload_half8(t * CHUNKS + c, values);
        total = total * shrink + p;
        top = new_top;
    }
    for (int c = 0; c < CHUNKS; c++) vstore8(acc[c] / total, (first + token) * CHUNKS + c, out);
}
