// What all work-items share leaves the item loops.
// RUN: --cpu znver3 --width 8 --local 64

// CHECK: fdiv float
// CHECK: phi
// CHECK: store <8 x float>
// CHECK-NOT: fdiv
kernel void fill(global float *y, float a) { y[get_global_id(0)] = 1 / a; }
