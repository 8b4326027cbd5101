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

// CHECK-LABEL: ; kernel one_for_all_components
// CHECK: call void @llvm.prefetch
// CHECK-NOT: call void @llvm.prefetch
kernel void one_for_all_components(global float4 *in, global float4 *out, int n)
{
    float4 sum = 0;
    for (int j = 0; j < n; j++)
        sum += in[j * n + get_global_id(0)];
    out[get_global_id(0)] = sum;
}
