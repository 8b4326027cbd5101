// RUN: --cpu znver3 --until widen_regions
// RUN-CHAIN: --cpu sapphirerapids --kernel one_chain --until widen_regions
// RUN-TILES: --cpu sapphirerapids --kernel tiles --local 8,16 --until widen_regions
// RUN-ROWS: --cpu znver4 --kernel matrix_for_each_group --local 10,32 --flags group-rows --until widen_regions
// RUN-FEW: --cpu znver4 --kernel ragged --local 256 --until widen_regions
// RUN-MANY: --cpu znver4 --kernel ragged --local 8192 --until widen_regions
// RUN-SHORT: --cpu znver3 --kernel shorter_rows --local 16,8 --until widen_regions
// RUN-SMALL: --cpu znver3 --kernel half_a_warp --local 16 --until widen_regions
// RUN-FIXED: --cpu znver4 --kernel transposes --local 64 --until widen_regions

// CHECK-LABEL: ; kernel rows_first
// CHECK: along dimension 0
// CHECK: store <8 x float>
kernel void rows_first(global float *y, int n) { y[get_global_id(1) * n + get_global_id(0)] *= 3; }

// CHECK-LABEL: ; kernel columns_first
// CHECK: along dimension 1
// CHECK: store <8 x float>
kernel void columns_first(global float *y, int n) { y[get_global_id(0) * n + get_global_id(1)] *= 3; }

// A multiply-add takes four cycles, and two start in each.
// CHAIN: width 128
kernel void one_chain(global float *y, int n)
{
    float a = y[get_global_id(0)], b = 1;
    for (int i = 0; i < n; i++) {
        b = mad(a, b, a), a = mad(b, a, b), b = mad(a, b, a), a = mad(b, a, b);
        b = mad(a, b, a), a = mad(b, a, b), b = mad(a, b, a), a = mad(b, a, b);
    }
    y[get_global_id(0)] = a;
}

// The sums lie along the longer dimension, and the copy is free to take the other.
// TILES: after barrier 1: width {{.*}} along dimension 1
// TILES: width {{.*}} along dimension 0
kernel void tiles(global float *y, global float *a, int n)
{
    local float tile[128];
    int x = get_local_id(0), row = get_local_id(1);
    float sum = 0;
    for (int k = 0; k < n; k += 16) {
        tile[8 * row + x] = a[(k + row) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < n; j++)
            sum += tile[j % 64 + row] * tile[x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    y[16 * x + row] = sum;
}

// ROWS: along dimension 1
kernel void matrix_for_each_group(global double *y, global double *matrix, global double *x, int n)
{
    int group = get_group_id(0), row = get_local_id(0);
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += matrix[n * row + j] * x[n * j + group];
    y[n * row + group] = sum;
}

// FIXED: after barrier 1: {{.*}} shuffled: 1
// FIXED: load <2 x float>
kernel void transposes(global float *y)
{
    local float tile[8 * 200];
    int t = get_local_id(0);
    tile[200 * (t >> 3) + (t & 7)] = y[t];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[t] = tile[200 * (t & 7) + (t >> 3)];
}

// FEW: after barrier 1: scalar
// MANY: after barrier 1: width
kernel void ragged(global volatile float4 *y, global int *ends)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int i = ends[get_local_id(0)]; i < ends[get_local_id(0) + 1]; i++)
        y[i] = y[i + 1];
}

// A warp is two rows of the group, and four of the copy.
// SHORT: shorter_rows: width 32 (16 by 2
// SHORT-NOT: scattered
// SHORT-SAME: in lockstep
kernel void shorter_rows(global float *y, global float *a, int n)
{
    local float tile[32][8];
    int t = get_local_id(1) * 16 + get_local_id(0), row = t / 8 * 2, column = t % 8;
    for (int i = 0; i < 2; i++)
        tile[row + i][column] = a[(row + i) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[t] = tile[n][get_local_id(1)];
}

// SMALL: width 16 {{.*}} in lockstep
kernel void half_a_warp(global float *y, local float *shared)
{
    int t = get_local_id(0);
    shared[t] = y[t];
    y[t] = shared[15 - t];
}
