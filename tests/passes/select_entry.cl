// Each kernel is compiled alone: what it does not reach loses its body.
// RUN: --cpu znver3 --kernel wanted --until link_builtins

// CHECK-NOT: 1234
// CHECK: ret i32 5678
// CHECK-NOT: 1234
int unreached(void) { return 1234; }
int reached(void) { return 5678; }
kernel void other(global int *out) { *out = unreached(); }
kernel void wanted(global int *out) { *out = reached(); }
