// RUN: --cpu znver3 --width 1
// RUN-UNOPTIMIZED: --cpu znver3 --flags unoptimized

// CHECK: add <8 x i32>
// UNOPTIMIZED-NOT: x i32>
kernel void sum(global int *out, global int *in, int n)
{
    int total = 0;
    for (int j = 0; j < n; j++)
        total += in[j];
    *out = total;
}
