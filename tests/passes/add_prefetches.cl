// RUN: --cpu znver3

// CHECK-LABEL: ; kernel down_a_column
// CHECK: call void @llvm.prefetch
kernel void down_a_column(global float *y, global float *a, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[j * n + get_global_id(0)];
    y[get_global_id(0)] = sum;
}

// CHECK-LABEL: ; kernel along_a_row
// CHECK-NOT: @llvm.prefetch
kernel void along_a_row(global float *y, global float *a, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[j + get_global_id(0)];
    y[get_global_id(0)] = sum;
}
