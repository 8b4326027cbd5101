// RUN: --cpu znver3

// CHECK-LABEL: ; kernel lock
// CHECK: call void @weft.yield()
kernel void lock(global int *is_held)
{
    while (atomic_xchg(is_held, 1)) {}
}

// CHECK-LABEL: ; kernel counted_loop
// CHECK-NOT: @weft.yield
kernel void counted_loop(global int *sum, int n)
{
    for (int j = 0; j < n; j++)
        sum[1] = atomic_inc(sum);
}
