// RUN: --cpu znver3 --flags explain --until widen_regions

// CHECK: cycles a work-item against {{[1-9][0-9]*\.[0-9]}} one at a time
kernel void divide(global float *y) { y[get_global_id(0)] = 1 / y[get_global_id(0)]; }
