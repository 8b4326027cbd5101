// RUN: --cpu znver3

// CHECK-LABEL: ; kernel around_a_barrier
// CHECK-NOT: phi ptr
// CHECK: phi i64 [ 0,
// CHECK-NOT: phi ptr
kernel void around_a_barrier(global int *out, int n)
{
    out += get_global_id(0);
    for (int j = 0; j < n; j++, out += n) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        *out = j;
    }
}

// CHECK-LABEL: ; kernel after_a_barrier
// CHECK: phi ptr
kernel void after_a_barrier(global int *out, int n)
{
    out += get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int j = 0; j < n; j++, out += n)
        *out = j;
}
