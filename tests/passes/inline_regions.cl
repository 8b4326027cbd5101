// RUN: --cpu znver3 --width 8

// CHECK-NOT: @weft.item
// CHECK: define {{.*}} @kernel.fill(
// CHECK: store <8 x i32> splat (i32 7)
// CHECK-NOT: @weft.item
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
