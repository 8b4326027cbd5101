// RUN: --cpu znver4 --local 256

// CHECK-LABEL: ; kernel row_of_a_warp
// CHECK: [[WARP:%[0-9]+]] = lshr i32 %{{[0-9]+}}, 5
// CHECK-NEXT: shl i32 [[WARP]], 2
kernel void row_of_a_warp(global float *y, global float *a, int n)
{
    int t = get_local_id(0);
    y[t] = a[t / 32 * 4 * n + t % 32];
}

// CHECK-LABEL: ; kernel last_row_of_a_warp
// CHECK: lshr i32 %{{[0-9]+}}, 5
kernel void last_row_of_a_warp(global float *y, global float *a, int n)
{
    int t = get_local_id(0);
    y[t] = a[(t / 32 * 4 + 3) * n + t % 32];
}

// CHECK-LABEL: ; kernel field_of_a_word
// CHECK-NOT: lshr i32 %{{[0-9]+}}, 5
kernel void field_of_a_word(global uint *y)
{
    y[get_local_id(0)] = y[get_local_id(0)] / 32 * 4;
}
