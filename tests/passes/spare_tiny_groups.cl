// RUN: --cpu znver3 --local 2 --until widen_regions
// RUN-LARGER: --cpu znver3 --local 8 --until widen_regions

// CHECK: ; fill: scalar, since its groups are tiny
// CHECK-NOT: store <
// LARGER: store <8 x i32>
kernel void fill(global int *out) { out[get_global_id(0)] = get_local_id(0); }
