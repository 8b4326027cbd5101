// RUN: --cpu znver3

// CHECK: define {{.*}} @weft.item
// CHECK-NOT: switch
// CHECK: store i32 11,
// CHECK-NOT: store i32 22,
// CHECK: define {{.*}} @weft.item
// CHECK-NOT: store i32 11,
// CHECK: store i32 22,
kernel void two_phases(global int *out)
{
    out[get_global_id(0)] = 11;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0) + 1] = 22;
}
