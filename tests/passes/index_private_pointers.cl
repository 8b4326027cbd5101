// RUN: --cpu znver3

// CHECK-LABEL: ; kernel moving
// CHECK-NOT: phi ptr
kernel void moving(global int *out, int n)
{
    int a[64], *p = a;
    for (int j = 0; j < n; j++)
        *p++ = j;
    *out = a[*out];
}

// CHECK-LABEL: ; kernel either_array
// CHECK: phi ptr
kernel void either_array(global int *out, int n)
{
    int a[64], b[64], *p = n & 1 ? a : b;
    for (int j = 0; j < n; j++)
        *p++ = j;
    *out = a[*out] + b[*out];
}
