// The fast body bails out where the bounds check fails, and leaves that tile to the masked body.
// RUN: --cpu znver3 --width 16
// RUN-SCALAR: --cpu znver3 --width 1
// SCALAR-NOT: x float>

// CHECK-LABEL: define i1 @weft.fast(
// CHECK-NOT: @llvm.masked
// CHECK-COUNT-2: store <8 x float>
// CHECK-NOT: @llvm.masked
// CHECK-LABEL: define i1 @weft.masked(
// CHECK: call void @llvm.masked.store.v8f32
kernel void scale(global float *y, float a, int n)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] *= a;
}
