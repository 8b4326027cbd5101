// A non-uniform Fourier sum, as in the reconstruction of magnetic resonance images.
//: global 8192
//: local 256
//: out float 8192*2
//: in float 8192*3 -1 1
//: in float 256*4 -1 1
//: value int 256
//: tolerance 1e-3
typedef struct {
    float x, y, z, weight;
} sample;

kernel void run(global float2 *sums, global const float *places, constant sample *samples, int count)
{
    int i = get_global_id(0);
    float x = places[3 * i], y = places[3 * i + 1], z = places[3 * i + 2];
    float2 sum = 0;
    for (int k = 0; k < count; k++) {
        float angle = 2 * M_PI_F * (samples[k].x * x + samples[k].y * y + samples[k].z * z);
        sum += samples[k].weight * (float2)(cos(angle), sin(angle));
    }
    sums[i] = sum;
}
