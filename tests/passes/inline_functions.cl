// RUN: --cpu znver3

// CHECK-LABEL: ; kernel plain
// CHECK-NOT: @triple
__attribute__((noinline)) int triple(int x) { return 3 * x; }
kernel void plain(global int *out) { *out = triple(*out); }

// CHECK-LABEL: ; kernel cold_path
// CHECK: call {{.*}}@rare(
__attribute__((noinline, cold)) int rare(int x) { return 5 * x; }
kernel void cold_path(global int *out) { *out = rare(*out); }

// CHECK-LABEL: ; kernel cold_path_with_id
// CHECK-NOT: @rare_id
__attribute__((noinline, cold)) int rare_id(void) { return get_global_id(0); }
kernel void cold_path_with_id(global int *out) { *out = rare_id(); }
