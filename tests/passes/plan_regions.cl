// RUN: --cpu znver3 --until widen_regions

// CHECK-LABEL: ; kernel rows_first
// CHECK: along dimension 0
// CHECK: store <8 x float>
kernel void rows_first(global float *y, int n) { y[get_global_id(1) * n + get_global_id(0)] *= 3; }

// CHECK-LABEL: ; kernel columns_first
// CHECK: along dimension 1
// CHECK: store <8 x float>
kernel void columns_first(global float *y, int n) { y[get_global_id(0) * n + get_global_id(1)] *= 3; }
