// The item loop steps by a tile.
// RUN: --cpu znver3 --width 16

// CHECK: define {{.*}} @kernel.fill(
// CHECK: call i1 @weft.fast(
// CHECK: add {{.*}}i32 %{{.*}}, 16
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
