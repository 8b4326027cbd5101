// RUN: --cpu znver3

// CHECK-LABEL: ; kernel float_sum
// CHECK: call void @weft.cas_loop(
// CHECK: define {{.*}} @weft.cas_loop(
// CHECK: cmpxchg
kernel void float_sum(volatile global int *sum, float x)
{
    int old;
    do
        old = *sum;
    while (atomic_cmpxchg(sum, old, as_int(as_float(old) + x)) != old);
}

// CHECK-LABEL: ; kernel with_result
// CHECK-NOT: call void @llvm.lifetime
// CHECK: call void @weft.cas_loop(
kernel void with_result(volatile global int *sum, global int *seen, float x)
{
    int old;
    do
        old = *sum;
    while (atomic_cmpxchg(sum, old, as_int(as_float(old) + x)) != old);
    *seen = old;
}

// This one waits for another work-item.
// CHECK-LABEL: ; kernel lock
// CHECK-NOT: @weft.cas_loop
kernel void lock(volatile global int *is_held)
{
    while (atomic_cmpxchg(is_held, 0, 1) != 0) {}
}
