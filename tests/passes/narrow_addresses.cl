// The second function is the copy that is prepared for widening.
// RUN: --cpu znver3
// RUN-LARGE: --cpu znver3 --flags large

// CHECK-COUNT-2: define
// CHECK: [[INDEX:%[0-9]+]] = trunc i64 %{{.*}} to i32
// CHECK-NEXT: [[OFFSET:%[0-9]+]] = mul i32 [[INDEX]], 4
// CHECK-NEXT: getelementptr i8, {{.*}} i32 [[OFFSET]]
// LARGE-COUNT-2: define
// LARGE-NOT: trunc
kernel void scatter(global int *out, global long *index) { out[index[get_global_id(0)]] = 7; }
