// RUN: --cpu znver3 --flags all-checks -- -w
// RUN-OFF: --cpu znver3 --flags checked -- -w

// CHECK: [[UNSET:%[0-9]+]] = load i32, ptr @weft.unset.
// CHECK-NEXT: store i32 [[UNSET]],
// OFF-NOT: @weft.unset
kernel void count(global int *out)
{
    int sum;
    *out = sum + 1;
}
