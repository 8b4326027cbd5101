// RUN: --cpu znver3

// CHECK-LABEL: ; kernel steps_by_the_range
// CHECK: call {{.*}}same_trips
kernel void steps_by_the_range(global int *out, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] *= 3;
}

// CHECK-LABEL: ; kernel steps_by_one
// CHECK-NOT: call {{.*}}same_trips
kernel void steps_by_one(global int *out, int n)
{
    for (int i = get_global_id(0); i < n; i++)
        out[i] *= 3;
}
