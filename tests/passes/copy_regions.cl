// RUN: --cpu znver3
// RUN-SCALAR: --cpu znver3 --width 1

// CHECK-COUNT-2: store i32 7,
// SCALAR: store i32 7,
// SCALAR-NOT: store i32 7,
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
