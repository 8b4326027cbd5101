// RUN: --cpu znver3
typedef struct { int a, b, c; } triple;

// CHECK-LABEL: ; kernel structure
// CHECK-COUNT-3: load i32
// CHECK-COUNT-3: store i32
// CHECK-NOT: call void @llvm.mem
kernel void structure(global triple *to, global triple *from) { *to = *from; }

// CHECK-LABEL: ; kernel private_array
// CHECK-NOT: call void @llvm.mem
// CHECK: store i32 0
kernel void private_array(global int *out, ulong n)
{
    int a[64];
    __builtin_memset(a, 0, n * 4);
    *out = a[*out];
}

// CHECK-LABEL: ; kernel any_length
// CHECK: call void @llvm.memset
kernel void any_length(global char *out, ulong n) { __builtin_memset(out, 0, n); }
