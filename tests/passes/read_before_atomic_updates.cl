// RUN: --cpu znver3 --width 1

// CHECK-LABEL: ; kernel maximum
// CHECK: load atomic volatile i32
// CHECK: br i1
// CHECK: atomicrmw {{.*}}max
kernel void maximum(global int *most, int x) { atomic_max(most, x); }

// CHECK-LABEL: ; kernel sum
// CHECK-NOT: load atomic
kernel void sum(global int *total, int x) { atomic_add(total, x); }

// An update that orders other accesses must be made.
// CHECK-LABEL: ; kernel ordered
// CHECK-NOT: load atomic
kernel void ordered(global int *most, int x) { __sync_fetch_and_max(most, x); }
