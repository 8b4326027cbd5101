// RUN: --cpu znver3 --local 64

// CHECK-NOT: store i32 1,
// CHECK: br i1 %
// CHECK-NOT: store i32 1,
// CHECK: store i32 2,
kernel void branches(global int *out, int n)
{
    if (get_local_size(0) < 32)
        out[0] = 1;
    if (n)
        out[1] = 2;
}
