// Of Clang's stub and the kernel's body, only the body keeps its description.
// RUN: --cpu znver3 --flags debug

// CHECK: define {{.*}} @weft.entry(
// CHECK-NOT: !dbg
// CHECK: define {{.*}} @__clang_ocl_kern_imp_fill({{.*}} !dbg
kernel void fill(global int *out) { *out = 1; }
