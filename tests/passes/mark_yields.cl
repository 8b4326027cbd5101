// RUN: --cpu znver3

// CHECK-LABEL: ; kernel lock
// CHECK: call void @weft.yield()
kernel void lock(global int *is_held)
{
    while (atomic_xchg(is_held, 1)) {}
}

// CHECK-LABEL: ; kernel counted_loop
// CHECK-NOT: @weft.yield
// CHECK-LABEL: ; kernel after_dead_default
kernel void counted_loop(global int *sum, int n)
{
    for (int j = 0; j < n; j++)
        sum[1] = atomic_inc(sum);
}

// Lowering this switch leaves its default without a way in.
// RUN-DEAD: --cpu znver3 --flags unoptimized --kernel after_dead_default
// DEAD: call void @weft.yield()
kernel void after_dead_default(global uint *words)
{
    uint x = words[0];
    if (x < 2)
        switch (x) {
        case 0: words[1] = 3; break;
        case 1: words[2] = 4; break;
        default: if (words[3]) printf("never");
        }
    while (atomic_inc(words) < 6) {}
}
