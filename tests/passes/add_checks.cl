// RUN: --cpu znver3 --flags checked
// RUN-OFF: --cpu znver3

// CHECK: call void {{.*}}@weft.check(i1 [[INSIDE:%[0-9]+]],
// CHECK: br i1 [[INSIDE]],
// CHECK: store i32 7
// OFF-NOT: @weft.check
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
