// Smoothed-particle density and colour gradient from a fixed-width neighbour list.
//: global 65536
//: local 128
//: options -cl-fast-relaxed-math
//: tolerance 1e-3
//: out float 4*65536
//: in float 4*65536 0 1
//: in int 48*65536 0 65536
//: in int 65536 16 49
//: value float 0.7
//: value int 65536
__kernel void run(__global float4 *result, __global const float4 *pos, __global const int *neighbours,
                  __global const int *count, const float h, const int n)
{
    const int i = get_global_id(0);
    if (i >= n) return;
    const float4 p = pos[i];
    const float poly6 = 315.0f / (64.0f * M_PI_F * pown(h, 9));
    float rho = 0.0f;
    float3 grad = (float3)(0.0f);
    for (int k = 0; k < count[i]; k++) {
        float4 q = pos[neighbours[k * n + i]];
        float3 d = p.xyz - q.xyz;
        float w = h * h - dot(d, d);
        if (w > 0.0f) {
            rho += q.w * poly6 * w * w * w;
            grad -= 6.0f * q.w * poly6 * w * w * d;
        }
    }
    result[i] = (float4)(grad, rho);
}
