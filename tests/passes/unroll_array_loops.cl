// The loops are too long for LLVM's own limits.
// RUN: --cpu znver3
#define TERM(x, j) ((x) / (j) + sqrt((x) + (j)) / ((j) - (x)) + (x) / ((j) + 2 * (x)) - (j) / (x))

// CHECK-LABEL: ; kernel constant_indices
// CHECK-NOT: alloca
// CHECK-NOT: phi
kernel void constant_indices(global float *out, float x)
{
    float a[24];
    for (int j = 0; j < 24; j++)
        a[j] = TERM(x, j);
    *out = a[3] + a[20];
}

// CHECK-LABEL: ; kernel unknown_indices
// CHECK: alloca [24 x float]
// CHECK: phi i32
kernel void unknown_indices(global float *out, float x, int n)
{
    float a[24];
    for (int j = 0; j < 24; j++)
        a[j ^ n] = TERM(x, j);
    *out = a[3] + a[20];
}
