// The fast body bails out where the bounds check fails, and leaves that tile to the masked body.
// RUN: --cpu znver3 --width 16 --kernel scale
// RUN-SCALAR: --cpu znver3 --width 1
// RUN-GONE: --cpu znver3 --width 16 --local 64 --kernel some_return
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

// It also bails out of a tile in which only some work-items have returned.
// GONE: after barrier 1: width 16
// GONE-NOT: divergent
// GONE: define
kernel void some_return(global float *y, local float *shared, int n)
{
    int i = get_global_id(0), t = get_local_id(0);
    if (i >= n)
        return;
    shared[t] = y[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    y[i] = shared[t + 1];
}
