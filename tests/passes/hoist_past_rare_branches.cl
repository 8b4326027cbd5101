// RUN: --cpu znver3

// CHECK-LABEL: ; kernel invariant
// CHECK: fdiv float
// CHECK: phi i32
// CHECK-NOT: fdiv float
kernel void invariant(global float *out, int n)
{
    float a = out[n];
    for (int j = 0; j < n; j++)
        out[j] = 1 / log(a);
}

// CHECK-LABEL: ; kernel changing
// CHECK: phi i32
// CHECK: br i1 {{.*}} !prof
kernel void changing(global float *out, int n)
{
    for (int j = 0; j < n; j++)
        out[j] = 1 / log(out[j]);
}
