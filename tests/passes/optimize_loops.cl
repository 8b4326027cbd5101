// RUN: --cpu znver3

// CHECK-LABEL: ; kernel short_loop
// CHECK-NOT: phi
// CHECK-COUNT-3: store i32
kernel void short_loop(global int *out)
{
    for (int j = 0; j < 3; j++)
        out[j] = j;
}

// CHECK-LABEL: ; kernel open_loop
// CHECK: fdiv float
// CHECK: phi i32
// CHECK: store float
// CHECK-NOT: store
kernel void open_loop(global float *out, float a, int n)
{
    for (int j = 0; j < n; j++)
        out[j] = 1 / a;
}
