// RUN: --cpu znver3

// CHECK-LABEL: ; kernel costly
// CHECK-NOT: @weft.math
// CHECK: @llvm.fma.f32
// CHECK-NOT: @weft.math
kernel void costly(global float *data)
{
    data[get_global_id(0)] = exp(data[get_global_id(0)]);
}
