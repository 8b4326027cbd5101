// A tridiagonal system for each group, by parallel cyclic reduction in local memory.
//: global 128*2048
//: local 128
//: out float 128*2048
//: in float 128*2048 -1 1
//: in float 128*2048 3 4
//: in float 128*2048 -1 1
//: in float 128*2048 0 1
//: tolerance 1e-3
kernel void run(global float *x, global const float *below, global const float *diagonal,
                global const float *above, global const float *right)
{
    local float a[128], b[128], c[128], d[128];
    int i = get_local_id(0), n = get_local_size(0), row = get_global_id(0);
    a[i] = i ? below[row] : 0;
    b[i] = diagonal[row];
    c[i] = i < n - 1 ? above[row] : 0;
    d[i] = right[row];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1; distance < n; distance *= 2) {
        int low = max(i - distance, 0), high = min(i + distance, n - 1);
        float p = a[i] / b[low], q = c[i] / b[high];
        float new_a = -p * a[low], new_c = -q * c[high];
        float new_b = b[i] - p * c[low] - q * a[high], new_d = d[i] - p * d[low] - q * d[high];
        barrier(CLK_LOCAL_MEM_FENCE);
        a[i] = new_a, b[i] = new_b, c[i] = new_c, d[i] = new_d;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    x[row] = 2 + d[i] / b[i];
}
