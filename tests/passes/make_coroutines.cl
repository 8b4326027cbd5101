// A work-item that waits asks for a turn at %7, and returns.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel lock
// CHECK-NOT: call void @weft.yield
// CHECK: store i32 {{.*}}, ptr %7
kernel void lock(global int *is_held)
{
    while (atomic_xchg(is_held, 1)) {}
}

// CHECK-LABEL: ; kernel no_loop
// CHECK-NOT: store i32 {{.*}}, ptr %7
kernel void no_loop(global int *is_held) { atomic_xchg(is_held, 1); }
