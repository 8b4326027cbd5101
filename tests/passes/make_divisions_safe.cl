// RUN: --cpu znver3

// CHECK-LABEL: ; kernel by_variable
// CHECK: [[DIVISOR:%[0-9]+]] = call i32 @llvm.umax.i32(i32 %{{.*}}, i32 1)
// CHECK-NEXT: udiv i32 %{{.*}}, [[DIVISOR]]
kernel void by_variable(global uint *out, uint n) { *out /= n; }

// CHECK-LABEL: ; kernel by_constant
// CHECK-NOT: select
// CHECK: sdiv i32 %{{.*}}, 7
kernel void by_constant(global int *out) { *out /= 7; }
