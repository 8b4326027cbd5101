// RUN: --cpu znver3 --flags checked --skip unroll_past_checks

// CHECK-NOT: @weft.check(i1 true
// CHECK: call void {{.*}}@weft.check(i1 %
// CHECK-NOT: @weft.check(i1 true
kernel void unrolled(global int *out)
{
    int a[2];
    for (int j = 0; j < 2; j++)
        a[j] = j;
    *out = a[1];
}
