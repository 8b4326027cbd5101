// RUN: --cpu znver3
// RUN-SCALAR: --cpu znver3 --width 1

// CHECK-NOT: call void @llvm.assume
// SCALAR: call void @llvm.assume
kernel void hinted(global int *out, int n)
{
    __builtin_assume(n > 0);
    *out = n;
}
