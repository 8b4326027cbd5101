// RUN: --cpu znver3 --local 48

// CHECK-NOT: call {{.*}}@__weft_
// CHECK: [[SIZE:%[0-9]+]] = zext i32 48 to i64
// CHECK-NOT: call {{.*}}@__weft_
// CHECK: store i64 [[SIZE]],
// CHECK-NEXT: call void @__weft_barrier()
// CHECK-NOT: call {{.*}}@__weft_
kernel void sizes(global ulong *out)
{
    out[get_global_id(0)] = get_local_size(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
}
