// RUN: --cpu znver3 --local 64 --choices quick --until widen_regions

// CHECK-LABEL: ; kernel exact
// CHECK: exact: scalar and not optimized
// CHECK-NOT: store <
kernel void exact(global float *x) { x[get_global_id(0)] *= 3; }

// CHECK-LABEL: ; kernel loose
// CHECK: loose: width
kernel void loose(global float *x) { x[get_global_id(0)] = native_recip(x[get_global_id(0)]); }

// CHECK-LABEL: ; kernel least
// CHECK: least: width
kernel void least(global float *x) { x[get_global_id(0)] = fmin(0, x[get_global_id(0)]); }

// CHECK-LABEL: ; kernel lockstep
// CHECK: in lockstep
kernel void lockstep(global int *out, local int *cells)
{
    cells[get_local_id(0)] = out[get_global_id(0)];
    out[get_global_id(0)] = cells[get_local_id(0) ^ 1];
}

// CHECK-LABEL: ; kernel sub_groups
// CHECK: sub_groups: width
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
kernel void sub_groups(global int *out) { out[get_global_id(0)] = sub_group_reduce_add(*out); }

// CHECK-LABEL: ; kernel large_frame
// CHECK: large_frame: width
#define EIGHT_TIMES(code) code code code code code code code code
kernel void large_frame(global long16 *data, global float *x)
{
    x[get_global_id(0)] *= 3;
    if (get_local_size(0) == 1) {
        long16 a = *data;
        EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(a *= a;))))
        *data = a;
    }
}
