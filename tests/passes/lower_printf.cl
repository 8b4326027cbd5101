// Each argument is described by its kind, size, components and offset.
// RUN: --cpu znver3

// CHECK: @print_arguments = {{.*}} [i32 {{[0-9]}}, i32 4, i32 1, i32 0], [4 x i32] [i32 {{[0-9]}}, i32 2, i32 4, i32 8]
// CHECK-NOT: call {{.*}}@printf
// CHECK: call i32 %{{.*}}, ptr @print_arguments, i32 2,
kernel void show(int n, short4 v) { printf("%d %v4hd\n", n, v); }
