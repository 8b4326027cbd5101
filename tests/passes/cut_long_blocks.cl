// RUN: --cpu znver3 --width 1
#define TEN(x) x x x x x x x x x x

// CHECK-LABEL: ; kernel long_block
// CHECK: fence syncscope("singlethread")
// CHECK: br label %[[REST:.*]]
// CHECK-EMPTY:
// CHECK-NEXT: [[REST]]:
// CHECK: store volatile
kernel void long_block(volatile global int *out) { TEN(TEN(TEN(*out = 1; *out = 2;))) }

// CHECK-LABEL: ; kernel short_block
// CHECK-NOT: fence
kernel void short_block(volatile global int *out) { TEN(*out = 1;) }
