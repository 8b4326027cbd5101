// The Thomas algorithm, one system for each work-item, with private arrays.
//: global 16384
//: out float 16384*48
//: in float 16384*48 4 5
//: in float 16384*48 -1 1
//: value int 48
//: tolerance 1e-4
kernel void run(global float *x, global const float *diagonal, global const float *right, int length)
{
    size_t system = get_global_id(0), count = get_global_size(0);
    float upper[64], value[64];
    upper[0] = -1 / diagonal[system];
    value[0] = right[system] / diagonal[system];
    for (int i = 1; i < length; i++) {
        float pivot = 1 / (diagonal[i * count + system] + upper[i - 1]);
        upper[i] = -pivot;
        value[i] = (right[i * count + system] + value[i - 1]) * pivot;
    }
    x[(length - 1) * count + system] = value[length - 1];
    for (int i = length - 2; i >= 0; i--)
        x[i * count + system] = value[i] - upper[i] * x[(i + 1) * count + system];
}
