// RUN: --cpu znver3 --flags checked -- -w

// CHECK-LABEL: ; kernel past_the_end
// CHECK: call void {{.*}}@weft.check(i1 false,
kernel void past_the_end(global int *out)
{
    int pair[2] = {1, 2};
    *out = pair[2];
}

// CHECK-LABEL: ; kernel inside
// CHECK-NOT: @weft.check
kernel void inside(global int *out)
{
    int pair[2] = {1, 2};
    *out = pair[1];
}
