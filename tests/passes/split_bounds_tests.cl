// The second function of each kernel is the copy that is prepared for widening.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel two_bounds
// CHECK-COUNT-2: define
// CHECK-COUNT-2: icmp sgt i32 %{{.*}}, -1
// CHECK: and i1
kernel void two_bounds(global int *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (((x - n) | (y - n)) >= 0)
        out[y * n + x] = 1;
}

// CHECK-LABEL: ; kernel bound_in_memory
// CHECK-COUNT-2: define
// CHECK-NOT: and i1
kernel void bound_in_memory(global int *out, int n)
{
    int x = get_global_id(0);
    if (((n - 1 - x) | out[x]) >= 0)
        out[x] = 1;
}
