// The packed copy replaces the scalar function. The second function is the copy for widening.
// RUN: --cpu znver3

// CHECK: define
// CHECK-NOT: fmul float
// CHECK: fmul <8 x float>
// CHECK: define
// CHECK-COUNT-8: fmul float
// CHECK-NOT: define
kernel void scale(global float8 *y) { y[get_global_id(0)] *= 3; }
