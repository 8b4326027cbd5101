// RUN: --cpu znver3 --flags checked --width 8

// CHECK-NOT: call {{.*}}@weft.check
// CHECK: call void @report(
// CHECK-NOT: call {{.*}}@weft.check
kernel void fill(global int *out) { out[get_global_id(0)] = 7; }
