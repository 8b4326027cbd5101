// Builtins get their bodies, and the module gets its target.
// RUN: --cpu neoverse-n1

// CHECK: target triple = "aarch64-
// CHECK-NOT: spir_
// CHECK: define internal {{.*}} @_Z4haddii(
// CHECK-NOT: @_Z5rhaddii
kernel void average(global int *out) { out[0] = hadd(out[1], out[2]); }
