// RUN: --cpu znver3 --local 64

// CHECK-LABEL: ; kernel private_sum
// CHECK-NOT: volatile
kernel void private_sum(global float *out, int n)
{
    volatile float sum = 0;
    for (int j = 0; j < n; j++)
        sum += j;
    *out = sum;
}

// CHECK-LABEL: ; kernel local_sum
// CHECK-NOT: volatile
kernel void local_sum(volatile local float *sums)
{
    sums[get_local_id(0)] += sums[get_local_id(0) + 16];
}

// CHECK-LABEL: ; kernel waits
// CHECK: load volatile
kernel void waits(volatile local int *flag)
{
    while (!*flag) {
    }
}

// CHECK-LABEL: ; kernel in_global_memory
// CHECK: store volatile
kernel void in_global_memory(volatile global int *out)
{
    *out = 1;
}
