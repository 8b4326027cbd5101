// RUN: --cpu znver3

// CHECK-LABEL: ; kernel lock
// CHECK: call void @weft.yield(
kernel void lock(global int *is_held)
{
    while (atomic_xchg(is_held, 1)) {}
}

// CHECK-LABEL: ; kernel counted_loop
// CHECK-NOT: @weft.yield
// CHECK-LABEL: ; kernel beside_an_exchange
kernel void counted_loop(global int *sum, int n)
{
    for (int j = 0; j < n; j++)
        sum[1] = atomic_inc(sum);
}

// The exchange before the lock takes a turn, and that within the lock does not.
// RUN-TURNS: --cpu znver3 --kernel beside_an_exchange
// TURNS: call void @weft.yield(i32 1)
// TURNS-NOT: call void @weft.yield(i32 2)
kernel void beside_an_exchange(global int *is_held, local int *cells)
{
    cells[get_local_id(0)] = 1;
    int seen = cells[get_local_id(0) ^ 1];
    while (atomic_xchg(is_held, 1)) {}
    *cells += seen;
    atomic_xchg(is_held, 0);
}

// RUN-ALONE: --cpu znver3 --kernel lock_within_its_loop
// ALONE-NOT: call void @weft.lockstep()
kernel void lock_within_its_loop(local int *is_held, local int *sum)
{
    for (bool is_done = false; !is_done;)
        if (!atomic_xchg(is_held, 1)) {
            *sum += get_local_id(0);
            is_done = atomic_xchg(is_held, 0);
        }
}

// Lowering this switch leaves its default without a way in.
// RUN-DEAD: --cpu znver3 --flags unoptimized --kernel after_dead_default
// DEAD: call void @weft.yield(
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
