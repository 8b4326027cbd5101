// RUN: --cpu znver3 --local 3,20
// RUN-LONG: --cpu znver3 --local 12,20

// CHECK: [[ROW:%[0-9]+]] = udiv i32 %{{[0-9]+}}, 3
// CHECK: urem i32 [[ROW]], 20
// LONG-NOT: udiv
kernel void names_its_row(global int *out)
{
    *out = get_local_id(1);
}
