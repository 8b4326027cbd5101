// The second function of each kernel is the copy that is prepared for widening.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel own_row
// CHECK-COUNT-2: define
// CHECK-COUNT-4: load float
kernel void own_row(global float *y, global float *a, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[get_global_id(0) * n + j];
    y[get_global_id(0)] = sum;
}

// CHECK-LABEL: ; kernel already_contiguous
// CHECK-COUNT-2: define
// CHECK: load float
// CHECK-NOT: load float
kernel void already_contiguous(global float *y, global float *a, int n)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += a[get_global_id(0) + j];
    y[get_global_id(0)] = sum;
}
