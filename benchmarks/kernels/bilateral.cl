// A bilateral filter with a run-time radius, which skips the taps outside the image.
//: global 512 384
//: local 16 16
//: tolerance 1e-4
//: out float 512*384
//: in float 512*384 0 1
//: value int 512
//: value int 384
//: value int 2
//: value float 2
//: value float 0.25
inline float gaussian(float squared, float sigma) { return exp(-squared / (2.0f * sigma * sigma)); }

__kernel void run(__global float *restrict dst, __global const float *restrict src, int w, int h,
                  int radius, float sigma_space, float sigma_range)
{
    int x = get_global_id(0), y = get_global_id(1);
    float centre = src[y * w + x];
    float sum = 0.0f, norm = 0.0f;

    for (int j = -radius; j <= radius; j++) {
        for (int i = -radius; i <= radius; i++) {
            if (x + i < 0 || x + i >= w || y + j < 0 || y + j >= h)
                continue;
            float value = src[(y + j) * w + x + i];
            float weight = gaussian(i * i + j * j, sigma_space) * gaussian(pown(value - centre, 2), sigma_range);
            sum += weight * value;
            norm += weight;
        }
    }
    dst[y * w + x] = sum / norm;
}
