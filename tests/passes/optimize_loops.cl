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

// Unrolled sums stay side by side.
// CHECK-LABEL: ; kernel two_sums
// CHECK: fadd float
// CHECK: fsub float
// CHECK: fadd float
// CHECK: fsub float
kernel void two_sums(global float *out, global float *in)
{
    float a = in[8], b = in[9];
    for (int j = 0; j < 2; j++) {
        a += in[j];
        b -= in[j];
    }
    for (int j = 0; j < 2; j++)
        out[j] = j ? b : a;
}
