// RUN: --cpu znver3 --width 1

// CHECK-LABEL: ; kernel in_local_memory
// CHECK-NOT: atomicrmw
// CHECK: store {{.*}}i32 {{.*}} ptr addrspace(3)
kernel void in_local_memory(local int *count) { atomic_inc(count); }

// CHECK-LABEL: ; kernel in_global_memory
// CHECK: atomicrmw {{.*}}add
kernel void in_global_memory(global int *count) { atomic_inc(count); }
