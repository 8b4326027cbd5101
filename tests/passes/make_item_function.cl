// RUN: --cpu znver3 --local 64

// CHECK: define void @weft.item({{.*}} dereferenceable(12) %0, {{.*}} range(i32 0, 64)
// CHECK: [[OUT:%[0-9]+]] = load ptr addrspace(1), ptr %0
// CHECK: [[PLACE:%[0-9]+]] = getelementptr {{.*}} ptr %0, i64 8
// CHECK: [[N:%[0-9]+]] = load i32, ptr [[PLACE]]
// CHECK: call void @weft.entry(ptr addrspace(1) [[OUT]], i32 [[N]])
kernel void fill(global int *out, int n) { *out = n; }
