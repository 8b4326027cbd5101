// RUN: --cpu neoverse-v1
// CHECK: vscale_range(2,2)
// RUN-LONG: --cpu a64fx
// LONG: vscale_range(4,4)
// RUN-NEON: --cpu neoverse-n1
// NEON-NOT: vscale_range
kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }
