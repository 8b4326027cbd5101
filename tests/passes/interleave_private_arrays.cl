// The lane, %11, is innermost, so an index that all work-items share will make one vector access.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel in_sight
// CHECK-NOT: alloca
// CHECK: [[LANE:%[0-9]+]] = zext i32 %11 to i64
// CHECK-NEXT: mul i64 [[LANE]], 4
// CHECK: store i32 {{.*}} !weft.interleaved
kernel void in_sight(global int *out, int n)
{
    int a[64];
    for (int j = 0; j < n; j++)
        a[j] = get_global_id(0) * j;
    *out = a[n / 2];
}

// CHECK-LABEL: ; kernel escaping
// CHECK: alloca [64 x i32]
// CHECK-NOT: !weft.interleaved
kernel void escaping(global ulong *out, int n)
{
    int a[64];
    for (int j = 0; j < n; j++)
        a[j] = get_global_id(0) * j;
    *out = (ulong)a;
}

// CHECK-LABEL: ; kernel moving
// CHECK-NOT: phi ptr
// CHECK: store i32 {{.*}} !weft.interleaved
kernel void moving(global int *out, int n)
{
    int a[64];
    for (int *p = a; p < a + n; p++)
        *p = *out * n--;
    *out = a[*out];
}

// CHECK-LABEL: ; kernel either_array
// CHECK: phi ptr
// CHECK-NOT: !weft.interleaved
kernel void either_array(global int *out, int n)
{
    int a[64], b[64], *p = n & 1 ? a : b;
    for (int j = 0; j < n; j++)
        *p++ = j;
    *out = a[*out] + b[*out];
}
