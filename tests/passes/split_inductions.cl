// The second function of each kernel is the copy that is prepared for widening.
// RUN: --cpu znver3

// CHECK-LABEL: ; kernel shared_step
// CHECK-COUNT-2: define
// CHECK-NOT: phi ptr
// CHECK: phi i64 [ 0,
// CHECK-NOT: phi ptr
kernel void shared_step(global int *out, int n)
{
    out += out[get_global_id(0)];
    for (int j = 0; j < n; j++, out += n)
        *out = j;
}

// CHECK-LABEL: ; kernel own_step
// CHECK-COUNT-2: define
// CHECK: phi ptr
kernel void own_step(global int *out, int n)
{
    for (int j = 0; j < n; j++, out += get_global_id(0))
        *out = j;
}
