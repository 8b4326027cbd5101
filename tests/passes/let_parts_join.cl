// Rows of 8 work-items fill half a register.
// RUN: --cpu skylake-avx512 --local 8,8 --until optimize_work_group
// RUN-FULL: --cpu znver3 --local 8,8 --until optimize_work_group

// CHECK: after barrier 1: {{.*}} 16 lanes a register
// CHECK: phi <16 x float>
// CHECK: call <16 x float> @llvm.fma.v16f32(
// FULL-NOT: @llvm.fma.v16f32(
kernel void product(global float *y, global float *a, global float *b, int n)
{
    local float columns[64][8];
    int column = get_local_id(0), row = get_local_id(1);
    for (int k = row; k < 64; k += 8)
        columns[k][column] = b[k * n + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum = fma(a[get_global_id(1) * n + k], columns[k & 63][column], sum);
    y[get_global_id(1) * n + get_global_id(0)] = sum;
}
