// Dynamic time warping of series against one query, by anti-diagonals in local memory.
//: global 512*128
//: local 128
//: tolerance 1e-4
//: out float 512
//: in float 512*128 -1 1
//: in float 128 -1 1
#define LEN 128
__kernel __attribute__((reqd_work_group_size(LEN, 1, 1)))
void run(__global float *distances, __global const float *series, __global const float *query)
{
    __local float diag[3][LEN];
    __local float q[LEN];
    const int i = get_local_id(0);
    const float mine = series[get_global_id(0)];
    q[i] = query[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = 0; d < 2 * LEN - 1; d++) {
        const int j = d - i;
        if (j >= 0 && j < LEN) {
            float best = d == 0 ? 0.0f : INFINITY;
            if (i > 0) best = fmin(best, diag[(d + 2) % 3][i - 1]);
            if (j > 0) best = fmin(best, diag[(d + 2) % 3][i]);
            if (i > 0 && j > 0) best = fmin(best, diag[(d + 1) % 3][i - 1]);
            diag[d % 3][i] = best + (mine - q[j]) * (mine - q[j]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == LEN - 1) distances[get_group_id(0)] = sqrt(diag[(2 * LEN - 2) % 3][i]);
}
