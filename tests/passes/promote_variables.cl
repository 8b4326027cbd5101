// RUN: --cpu znver3

// CHECK-LABEL: ; kernel plain
// CHECK-NOT: alloca
kernel void plain(global int *out)
{
    int pair[2] = {out[0], out[1]};
    out[2] = pair[0] + pair[1];
}

// CHECK-LABEL: ; kernel indexed
// CHECK: alloca [2 x i32]
kernel void indexed(global int *out, int i)
{
    int pair[2] = {out[0], out[1]};
    out[2] = pair[i];
}
