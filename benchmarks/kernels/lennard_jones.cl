// Softened Lennard-Jones forces from neighbour lists, with float4 positions and a cutoff.
//: global 32768
//: local 128
//: tolerance 1e-3
//: mismatches 1e-3
//: out float 4*32768
//: in float 4*32768 0 4
//: in int 64*32768 0 32768
//: value int 64
//: value float 9
//: value int 32768
__kernel void run(__global float4 *force, __global const float4 *position,
                  __global const int *neighbours, const int neighbourCount, const float cutoffSq,
                  const int atomCount)
{
    uint atom = get_global_id(0);
    float4 mine = position[atom];
    float4 total = (float4)(0.0f);

    int n = 0;
    while (n < neighbourCount) {
        float4 other = position[neighbours[n * atomCount + atom]];
        float3 d = mine.xyz - other.xyz;
        float r2 = dot(d, d) + 0.8f;
        if (r2 < cutoffSq) {
            float inv2 = 1.0f / r2;
            float inv6 = inv2 * inv2 * inv2;
            total.xyz += d * (24.0f * inv2 * inv6 * (2.0f * inv6 - 1.0f));
        }
        n++;
    }
    force[atom] = total;
}
