// RUN: --cpu znver3

// CHECK-LABEL: ; kernel costly
// CHECK-NOT: @weft.math
// CHECK: @llvm.fma.f32
// CHECK-NOT: @weft.math
kernel void costly(global float *data)
{
    data[get_global_id(0)] = exp(data[get_global_id(0)]);
}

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
