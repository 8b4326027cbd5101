// Races are found between loads and stores, and only in local memory.
// RUN: --cpu znver3 --flags checked
typedef struct { int a, b, c; } triple;

// CHECK-LABEL: ; kernel to_local
// CHECK-COUNT-3: store i32 {{.*}}, ptr addrspace(3)
// CHECK-NOT: call void @llvm.memcpy
kernel void to_local(local triple *to, global triple *from) { *to = *from; }

// CHECK-LABEL: ; kernel to_global
// CHECK: call void @llvm.memcpy
kernel void to_global(global triple *to, global triple *from) { *to = *from; }
